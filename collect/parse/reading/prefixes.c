#include "collect/parse/reading/prefixes.h"

#include "collect/parse/reading/pattern.h"

enum { NESTING_LIMIT = 6, PREFIX_LIMIT = 400 };

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?"
#define MOMENT "\\x{feff}?\\d{4}-\\d\\d-\\d\\d[T ]" CLOCK "(?:Z|[-+]\\d\\d:?\\d\\d)?"

/* In each alternative, the first group names the source. */
static const char regex[] =
    "\\G(?|"
    "([^\\t]++)\\t[^\\t]++\\t" MOMENT "(?: |$)"    /* gh run view --log */
    "|" MOMENT " (?:\\d\\d[OE][ +]|std... [FP] )?" /* GitHub, GitLab, Azure, kubectl, containerd */
    "|" MOMENT "(?<=\\dZ)$"                        /* the same, on an empty line */
    "|\\[(?:" MOMENT "|" CLOCK ")\\](?: |$)"       /* Jenkins, Buildkite */
    "|" CLOCK "(?: |$)"                            /* Jenkins, ts */
    "|\\[(pod/[^\\]\\s]++)\\](?: |$)"              /* kubectl logs --prefix */
    "|([a-z][\\w.-]*[-_]\\d++) ++\\|(?: |$)"       /* docker compose */
    "|#(\\d++) \\d++\\.\\d++(?: |$)"               /* docker build */
    "| *+(\\d++):(?: |$)"                          /* ctest --verbose, srun --label */
    "| *+\\[([^\\]\\s]++)\\]<std(?:out|err)>: ?"   /* Open MPI's --tag-output */
    "| *+\\[(\\d++(?:,\\d++)?)\\](?: |$|(?=#))"    /* Hydra's -prepend-rank */
    "|\\[(?:INFO|info)\\](?: |$)"                  /* Maven, sbt */
    "|>(?: |$)"                                    /* a quotation */
    ")";

size_t prefixes_length(const char *line, size_t length, struct strbuf *source)
{
    static struct pattern *prefix;
    struct error unused;
    if (!prefix)
        prefix = pattern_compile(regex, &unused);
    size_t taken = 0;
    for (size_t depth = 0; depth < NESTING_LIMIT; depth++) {
        const char *rest = line + taken;
        size_t start, end;
        if (pattern_search(prefix, rest, MIN(length - taken, PREFIX_LIMIT), 0) <= 0)
            break;
        if (pattern_group(prefix, 1, &start, &end))
            strbuf_format(source, "%.*s\n", (int)(end - start), rest + start);
        pattern_group(prefix, 0, &start, &end);
        taken += end;
    }
    return taken;
}
