#include "collect/parse/text/outcomes.h"

#include <ctype.h>

#include "store/lib/base/utf8.h"
#include "store/lib/notation/number.h"

enum { WORD_SIZE = 24 };

/* Each list has its words between spaces. */
static const char *const field_names[] = {
    [OUTCOME_WORD] = " status state result outcome verdict runstatus teststatus jobstatus ",
    [OUTCOME_CODE] = " exit exitcode exitstatus returncode retcode rc ",
    [OUTCOME_MESSAGE] = " error err errormessage errormsg exception failure ",
    [OUTCOME_SUCCESS] = " ok success successful succeeded pass passed valid ",
    [OUTCOME_FAILURE] = " fail failed crashed erroroccurred ",
    [OUTCOME_TIMEOUT] = " timeout timedout ",
    [OUTCOME_SKIP] = " skip skipped "};

static const char *const status_words[STATUS_COUNT] = {
    [STATUS_OK] = " ok pass passed success successful succeeded done complete completed finished ",
    [STATUS_FAILED] = (" fail failed failure error errored err fatal crash crashed abort aborted "
                       "killed cancelled canceled oom outofmemory segfault panic exception notok "),
    [STATUS_TIMEOUT] = " timeout timedout ",
    [STATUS_INVALID] = " invalid ",
    [STATUS_SKIPPED] = " skip skipped "};

/* By the text's letters and digits up to one of `ends`, so that "Exit code" is exitcode. */
static bool is_listed(const char *text, const char *ends, const char *list)
{
    char word[WORD_SIZE] = " ";
    size_t length = 1;
    for (; *text && !strchr(ends, *text); text++) {
        if (length + 2 == sizeof word)
            return false;
        if (isalnum((unsigned char)*text))
            word[length++] = (char)tolower((unsigned char)*text);
    }
    word[length] = ' ';
    return strstr(list, word);
}

enum outcome_field outcome_field_called(const char *name)
{
    for (size_t field = OUTCOME_WORD; field < COUNT_OF(field_names); field++)
        if (is_listed(name, "", field_names[field]))
            return (enum outcome_field)field;
    return OUTCOME_NONE;
}

/* "timed out" and "FAILED (no device)" count too. */
static bool read_word(const char *text, enum status *status)
{
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        if (is_listed(text, "", status_words[i]) || is_listed(text, " :(,", status_words[i])) {
            *status = (enum status)i;
            return true;
        }
    }
    return false;
}

/* Not 0 and 1, since `failed` may count requests. */
static bool read_flag(const char *text, enum status if_true, enum status if_false,
                      enum status *status)
{
    bool is_true = is_listed(text, "", " true yes ");
    *status = is_true ? if_true : if_false;
    return is_true || is_listed(text, "", " false no ");
}

bool outcome_in_field(enum outcome_field field, const char *text, enum status *status)
{
    double code;
    if (!text)
        return false;
    switch (field) {
    case OUTCOME_NONE:
        return false;
    case OUTCOME_WORD:
        return read_word(text, status);
    case OUTCOME_CODE:
        if (!number_parse(text, &code))
            return read_word(text, status);
        *status = code == 0 ? STATUS_OK : STATUS_FAILED;
        return code >= INT32_MIN && code <= UINT32_MAX && code == (double)(int64_t)code;
    case OUTCOME_MESSAGE:
        *status = is_listed(text, "", " none null nil na nan inf no false ok success noerror ")
                      ? STATUS_OK
                      : STATUS_FAILED;
        /* A number is a margin of error. */
        return isalpha((unsigned char)text[strspn(text, "[(<\"'")]);
    case OUTCOME_SUCCESS:
        return read_flag(text, STATUS_OK, STATUS_FAILED, status);
    case OUTCOME_FAILURE:
        return read_flag(text, STATUS_FAILED, STATUS_OK, status);
    case OUTCOME_TIMEOUT:
        return read_flag(text, STATUS_TIMEOUT, STATUS_OK, status);
    case OUTCOME_SKIP:
        return read_flag(text, STATUS_SKIPPED, STATUS_OK, status);
    }
    return false;
}

const char *outcome_reason(struct arena *arena, const char *name, const char *text)
{
    return utf8_repaired(arena, arena_format(arena, "%.100s is %.400s", name, text));
}

void outcome_apply(struct arena *arena, struct run *run, enum status status, const char *name,
                   const char *text)
{
    if (status == STATUS_OK || run->status != STATUS_OK)
        return;
    run->status = status;
    run->reason = outcome_reason(arena, name, text);
}
