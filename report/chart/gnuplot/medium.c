#include "report/chart/gnuplot/medium.h"

#include <math.h>
#include <strings.h>

#include "report/chart/gnuplot/script.h"

/* In an inch. SVG counts these, and Cairo takes the size of a font in them. */
#define SCREEN_DOTS 96.0

const struct medium_traits media[] = {
    [MEDIUM_SVG] = {.ending = ".svg",
                    .terminal = "svg",
                    .last_bytes = "</svg>",
                    .tick_scale = 0.35},
    [MEDIUM_PDF] = {.ending = ".pdf",
                    .terminal = "pdfcairo",
                    .last_bytes = "%%EOF",
                    .tick_scale = 0.5},
    [MEDIUM_PNG] = {.ending = ".png",
                    .terminal = "pngcairo",
                    .last_bytes = "IEND",
                    .tick_scale = 0.5},
    [MEDIUM_TEX] = {.ending = ".tex",
                    .terminal = "cairolatex",
                    .last_bytes = "\\endgroup",
                    .tick_scale = 0.5},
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

double medium_font_size(enum medium medium, const struct style *style, double size)
{
    if (medium == MEDIUM_TEX)
        return size;
    /* At one size, DejaVu's letters are a seventh larger than those of LaTeX or of Helvetica. */
    size *= text_after(style->font, "DejaVu") ? 0.875 : 1;
    return medium == MEDIUM_SVG ? size * SCREEN_DOTS / POINTS_PER_INCH : size;
}

/* The scales make lines, dashes, markers and letters of one size in every format. */
static void add_options(enum medium medium, const struct style *style, const struct layout *layout,
                        struct strbuf *out)
{
    double width = layout->width / POINTS_PER_INCH, height = layout->height / POINTS_PER_INCH;
    double dots = style->png_resolution, scale = dots / SCREEN_DOTS;
    if (medium == MEDIUM_SVG)
        strbuf_format(out, "size %.0f, %.0f noenhanced background \"white\" dashlength 0.9",
                      width * SCREEN_DOTS, height * SCREEN_DOTS);
    if (medium == MEDIUM_PNG)
        strbuf_format(out, "size %.0f, %.0f noenhanced fontscale %g linewidth %g pointscale %g",
                      width * dots, height * dots, scale, scale, dots / POINTS_PER_INCH);
    if (medium == MEDIUM_PDF)
        strbuf_add(out, "noenhanced fontscale 0.75");
    if (medium == MEDIUM_TEX)
        strbuf_format(
            out,
            "pdf input color colortext header \"\\\\sffamily\\\\fontsize{%g}{%g}\\\\selectfont\"",
            style->font_size, style->font_size);
    if (medium == MEDIUM_PDF || medium == MEDIUM_TEX)
        strbuf_format(out, " size %.3fin, %.3fin linewidth %g", width, height,
                      medium == MEDIUM_TEX ? 3 : 1.5);
}

void medium_add_terminal(enum medium medium, const struct style *style, const struct layout *layout,
                         struct strbuf *out)
{
    const char *terminal = media[medium].terminal;
    SCOPED(strbuf) font = {0};
    strbuf_format(
        out,
        "if (!strstrt(\" \".GPVAL_TERMINALS.\" \", \" %s \")) { print \"%s\"; exit status %d }\n",
        terminal, terminal, NO_TERMINAL);
    strbuf_format(out, "set encoding utf8\nset terminal %s ", terminal);
    if (medium == MEDIUM_TEXT) {
        strbuf_format(out, "nofeed noenhanced size %.0f, %.0f\n",
                      layout->width / layout->lettering.cell,
                      ceil(layout->height / layout->lettering.line));
        return;
    }
    add_options(medium, style, layout, out);
    strbuf_format(&font, "%s,%g", medium == MEDIUM_TEX ? "" : style->font,
                  medium_font_size(medium, style, layout->lettering.size));
    strbuf_add(out, " font ");
    script_add_string(out, font.text);
    strbuf_add_char(out, '\n');
}
