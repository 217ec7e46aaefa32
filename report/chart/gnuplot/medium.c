#include "report/chart/gnuplot/medium.h"

#include <math.h>
#include <strings.h>

#include "report/chart/gnuplot/script.h"

const struct medium_traits media[] = {
    [MEDIUM_SVG] = {.ending = ".svg", .terminal = "svg", .last_bytes = "</svg>"},
    [MEDIUM_PDF] = {.ending = ".pdf", .terminal = "pdfcairo", .last_bytes = "%%EOF"},
    [MEDIUM_PNG] = {.ending = ".png", .terminal = "pngcairo", .last_bytes = "IEND"},
    [MEDIUM_TEX] = {.ending = ".tex", .terminal = "cairolatex", .last_bytes = "\\endgroup"},
    [MEDIUM_TEXT] = {.ending = ".txt", .terminal = "dumb", .last_bytes = ""},
};

bool medium_of(const char *path, enum medium *medium, struct error *error)
{
    const char *ending = path ? strrchr(path, '.') : media[MEDIUM_TEXT].ending;
    for (*medium = MEDIUM_SVG; ending && *medium <= MEDIUM_TEXT; ++*medium)
        if (strcasecmp(ending, media[*medium].ending) == 0)
            return true;
    return error_set(
        error, "cannot tell the format of %s; end its name in .svg, .pdf, .png or .tex", path);
}

void medium_add_terminal(enum medium medium, const struct style *style, const struct layout *layout,
                         struct strbuf *out)
{
    double dots = style->png_resolution;
    const char *terminal = media[medium].terminal;
    strbuf_format(
        out,
        "if (!strstrt(\" \".GPVAL_TERMINALS.\" \", \" %s \")) { print \"%s\"; exit status %d }\n",
        terminal, terminal, NO_TERMINAL);
    strbuf_format(out, "set encoding utf8\nset terminal %s ", terminal);
    if (medium == MEDIUM_TEXT) {
        strbuf_format(out, "nofeed noenhanced size %.0f, %.0f\n", layout->width / layout->letter,
                      ceil(layout->height / layout->line));
        return;
    }
    /* Cairo's terminals take a font's size at 96 dots an inch, and SVG's unit is made a point. */
    if (medium == MEDIUM_SVG)
        strbuf_format(out, "size %.0f, %.0f noenhanced background \"white\"", layout->width * 96,
                      layout->height * 96);
    else if (medium == MEDIUM_PNG)
        strbuf_format(
            out, "size %.0f, %.0f noenhanced fontscale %g linewidth %g pointscale %g dashlength %g",
            layout->width * dots, layout->height * dots, dots / 96, dots / 96, dots / 72, 1.0);
    else
        strbuf_format(out, "%s size %.3fin, %.3fin linewidth 1.3",
                      medium == MEDIUM_TEX ? "pdf input color" : "noenhanced fontscale 0.75",
                      layout->width, layout->height);
    SCOPED(strbuf) font = {0};
    strbuf_format(&font, "%s,%g", medium == MEDIUM_TEX ? "" : style->font,
                  style->font_size * (medium == MEDIUM_SVG ? 96.0 / 72 : 1));
    strbuf_add(out, " font ");
    script_add_string(out, font.text);
    if (medium == MEDIUM_TEX)
        strbuf_format(out, " header \"\\\\fontsize{%g}{%g}\\\\selectfont\"", style->font_size,
                      style->font_size * 1.2);
    strbuf_add_char(out, '\n');
}
