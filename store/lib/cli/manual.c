/* The manual page, in roff. */
#include "store/lib/cli/help.h"

static void print_text(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n' && text[i + 1] == '\n') {
            fputs("\n.PP", stdout);
            continue;
        }
        if (text[i] == '.' && (i == 0 || text[i - 1] == '\n'))
            fputs("\\&", stdout);
        static const char special[] = "\\-'`";
        static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga"};
        const char *found = strchr(special, text[i]);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(text[i]);
    }
}

static void print_line(const char *before, const char *text)
{
    fputs(before, stdout);
    print_text(text, strlen(text));
    putchar('\n');
}

static void print_flag(const struct flag *flag)
{
    SCOPED(strbuf) text = {0};
    fputs(".TP\n", stdout);
    if (flag->letter)
        printf("\\fB\\-%c\\fR, ", flag->letter);
    fputs("\\fB\\-\\-", stdout);
    print_text(flag->name, strlen(flag->name));
    if (flag->value)
        printf(flag->type == FLAG_OPTIONAL ? "\\fR[=\\fI%s\\fR]" : " \\fI%s", flag->value);
    flag_describe(flag, &text);
    print_line("\\fR\n", text.text);
}

static void print_command(const struct program *program, const struct command *command)
{
    printf(".SS %s\n.nf\n", command->name);
    for (const char *usage = command->usage; *usage;) {
        size_t length = strcspn(usage, "\n");
        fputs("\\fB", stdout);
        print_text(program->name, strlen(program->name));
        printf(command == program->fallback ? "\\fR [\\fB%s\\fR] " : " %s\\fR ", command->name);
        print_text(usage, length);
        putchar('\n');
        usage += length + (usage[length] == '\n');
    }
    print_line(".fi\n.PP\n", command->description);
    for (const struct flag_group *group = command->groups; group && group->flags; group++)
        for (const struct flag *flag = group->flags; flag->name; flag++)
            print_flag(flag);
    print_line(".PP\nExamples:\n.RS 4\n.nf\n", command->examples);
    fputs(".fi\n.RE\n", stdout);
}

void manual_print(const struct program *program)
{
    printf(".TH %s 1 \"\" \"permbench %s\"\n.SH NAME\n%s \\- %s\n", program->name,
           permbench_version, program->name, program->summary);
    print_line(".SH DESCRIPTION\n", program->description);
    fputs(".SH SUBCOMMANDS\n", stdout);
    for (const struct command *const *command = program->commands; *command; command++)
        print_command(program, *command);
    fputs(".SH EXIT STATUS\n"
          ".TP\n0\nDone.\n"
          ".TP\n1\nDone, and the news is bad: a run failed, or the gate found a regression.\n"
          ".TP\n2\nNot done: a usage, input, store or I/O error.\n"
          ".TP\n3\nThe gate cannot decide with so few runs.\n"
          ".TP\n128+N\nStopped by signal N, with every finished run saved.\n"
          ".SH ENVIRONMENT\n"
          ".TP\nNO_COLOR\nTurns colours off.\n"
          ".TP\nTMPDIR\nWhere input from a pipe is staged.\n"
          ".TP\nPERMBENCH_CACHE\nWhere commits are built and kept.\n"
          ".SH FILES\n"
          "Under the prefix of the installation, such as /usr:\n"
          ".TP\nshare/doc/permbench\nThe manual. Start with README.md or docs/tutorial.md.\n"
          ".TP\nshare/permbench\nExamples, formats and schemas. The manual calls it data/.\n"
          ".SH SEE ALSO\n"
          "pb\\-collect(1), pb\\-store(1), pb\\-report(1), permbench\\-campaign(5), "
          "permbench\\-report(5), permbench\\-store(5)\n",
          stdout);
}
