#include "report/table/tex.h"

#include <ctype.h>
#include <uchar.h>

#include "store/lib/base/utf8.h"

/* The end of the test for an engine that can set any script. No text is spelled so. */
#define BEFORE_FOREIGN "fi>0 "

static const struct {
    uint32_t code_point;
    const char *source;
} spellings[] = {
    {'\\', "\\textbackslash{}"},
    {'{', "\\{"},
    {'}', "\\}"},
    {'$', "\\$"},
    {'&', "\\&"},
    {'#', "\\#"},
    {'%', "\\%"},
    {'_', "\\_"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'"', "\\texttt{\\char34}"},
    {'\'', "\\textquotesingle{}"},
    {'`', "\\textasciigrave{}"},
    /* After \\ or a rule, these would be read as its argument. */
    {'[', "{[}"},
    {']', "{]}"},
    {'*', "{*}"},
    {0xb0, "\\textdegree{}"},
    {0xb1, "$\\pm$"},
    {0xb5, "\\textmu{}"},
    {0xb7, "\\textperiodcentered{}"},
    {0xd7, "$\\times$"},
    {0x3bc, "\\textmu{}"},
    {0x2013, "\\textendash{}"},
    {0x2014, "\\textemdash{}"},
    {0x2026, "\\dots{}"},
    {0x2191, "$\\uparrow$"},
    {0x2192, "$\\rightarrow$"},
    {0x2193, "$\\downarrow$"},
    /* Greek and other signs, from the fonts that every engine has for mathematics and symbols. */
    // clang-format off
    {0xa0, "~"}, {0xa7, "\\textsection{}"}, {0xa9, "\\textcopyright{}"}, {0xac, "$\\neg$"},
    {0xae, "\\textregistered{}"}, {0xb2, "$^{2}$"}, {0xb3, "$^{3}$"}, {0xb9, "$^{1}$"},
    {0xbc, "\\textonequarter{}"}, {0xbd, "\\textonehalf{}"}, {0xbe, "\\textthreequarters{}"},
    {0xf7, "$\\div$"}, {0x391, "A"}, {0x392, "B"}, {0x393, "$\\Gamma$"}, {0x394, "$\\Delta$"},
    {0x395, "E"}, {0x396, "Z"}, {0x397, "H"}, {0x398, "$\\Theta$"}, {0x399, "I"}, {0x39a, "K"},
    {0x39b, "$\\Lambda$"}, {0x39c, "M"}, {0x39d, "N"}, {0x39e, "$\\Xi$"}, {0x39f, "O"},
    {0x3a0, "$\\Pi$"}, {0x3a1, "P"}, {0x3a3, "$\\Sigma$"}, {0x3a4, "T"}, {0x3a5, "$\\Upsilon$"},
    {0x3a6, "$\\Phi$"}, {0x3a7, "X"}, {0x3a8, "$\\Psi$"}, {0x3a9, "$\\Omega$"},
    {0x3b1, "$\\alpha$"}, {0x3b2, "$\\beta$"}, {0x3b3, "$\\gamma$"}, {0x3b4, "$\\delta$"},
    {0x3b5, "$\\varepsilon$"}, {0x3b6, "$\\zeta$"}, {0x3b7, "$\\eta$"}, {0x3b8, "$\\theta$"},
    {0x3b9, "$\\iota$"}, {0x3ba, "$\\kappa$"}, {0x3bb, "$\\lambda$"}, {0x3bd, "$\\nu$"},
    {0x3be, "$\\xi$"}, {0x3bf, "$o$"}, {0x3c0, "$\\pi$"}, {0x3c1, "$\\rho$"},
    {0x3c2, "$\\varsigma$"}, {0x3c3, "$\\sigma$"}, {0x3c4, "$\\tau$"}, {0x3c5, "$\\upsilon$"},
    {0x3c6, "$\\varphi$"}, {0x3c7, "$\\chi$"}, {0x3c8, "$\\psi$"}, {0x3c9, "$\\omega$"},
    {0x3d5, "$\\phi$"}, {0x3f5, "$\\epsilon$"}, {0x2018, "\\textquoteleft{}"},
    {0x2019, "\\textquoteright{}"}, {0x201c, "\\textquotedblleft{}"},
    {0x201d, "\\textquotedblright{}"}, {0x2020, "\\textdagger{}"}, {0x2021, "\\textdaggerdbl{}"},
    {0x2022, "\\textbullet{}"}, {0x2030, "\\textperthousand{}"}, {0x2032, "$'$"},
    {0x2070, "$^{0}$"}, {0x2074, "$^{4}$"}, {0x2075, "$^{5}$"}, {0x2076, "$^{6}$"},
    {0x2077, "$^{7}$"}, {0x2078, "$^{8}$"}, {0x2079, "$^{9}$"}, {0x207a, "$^{+}$"},
    {0x207b, "$^{-}$"}, {0x2080, "$_{0}$"}, {0x2081, "$_{1}$"}, {0x2082, "$_{2}$"},
    {0x2083, "$_{3}$"}, {0x2084, "$_{4}$"}, {0x2085, "$_{5}$"}, {0x2086, "$_{6}$"},
    {0x2087, "$_{7}$"}, {0x2088, "$_{8}$"}, {0x2089, "$_{9}$"}, {0x20ac, "\\texteuro{}"},
    {0x2113, "$\\ell$"}, {0x2122, "\\texttrademark{}"}, {0x2126, "$\\Omega$"},
    {0x2190, "$\\leftarrow$"}, {0x2194, "$\\leftrightarrow$"}, {0x21d2, "$\\Rightarrow$"},
    {0x2202, "$\\partial$"}, {0x2205, "$\\emptyset$"}, {0x2206, "$\\Delta$"}, {0x2207, "$\\nabla$"},
    {0x2208, "$\\in$"}, {0x220f, "$\\prod$"}, {0x2211, "$\\sum$"}, {0x2212, "$-$"},
    {0x2218, "$\\circ$"}, {0x221a, "$\\surd$"}, {0x221d, "$\\propto$"}, {0x221e, "$\\infty$"},
    {0x2229, "$\\cap$"}, {0x222a, "$\\cup$"}, {0x223c, "$\\sim$"}, {0x2248, "$\\approx$"},
    {0x2260, "$\\neq$"}, {0x2261, "$\\equiv$"}, {0x2264, "$\\leq$"}, {0x2265, "$\\geq$"},
    {0x226a, "$\\ll$"}, {0x226b, "$\\gg$"}, {0x2295, "$\\oplus$"}, {0x2297, "$\\otimes$"},
    {0x22c5, "$\\cdot$"},
    // clang-format on
};

static const char *spelling_of(uint32_t code_point)
{
    if (code_point < 0x80 && isalnum((int)code_point))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].code_point == code_point)
            return spellings[i].source;
    return NULL;
}

/* ASCII, and the Latin letters that LaTeX can make from its default font. */
static bool is_in_every_font(uint32_t code_point)
{
    static const char32_t lacking[] = U"ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
    for (const char32_t *letter = lacking; *letter; letter++)
        if (*letter == code_point)
            return false;
    return code_point < 0x80 || (code_point >= 0xc0 && code_point < 0x180);
}

/* Adds the characters up to the next that every font has. Returns their length in bytes. */
static size_t add_foreign(struct strbuf *out, const char *text, size_t size, bool is_label)
{
    SCOPED(strbuf) codes = {0};
    size_t length = 0, step;
    uint32_t code_point;
    while (length < size && (step = utf8_decode(text + length, size - length, &code_point)) &&
           !is_in_every_font(code_point) && !spelling_of(code_point)) {
        if (is_label)
            strbuf_add_char(&codes, '?');
        else
            strbuf_format(&codes, "[U+%04X]", (unsigned)code_point);
        length += step;
    }
    strbuf_add(out, "{\\ifnum0\\ifdefined\\Umathcode1\\fi\\ifdefined\\CJKfamily1\\" BEFORE_FOREIGN);
    strbuf_add_bytes(out, text, length);
    strbuf_format(out, "\\else%s\\fi}", strbuf_text(&codes));
    return length;
}

static void add_text(struct strbuf *out, const char *text, bool is_label)
{
    SCOPED(strbuf) visible = {0};
    utf8_add_visible(&visible, text);
    for (size_t at = 0, step; at < visible.length; at += step) {
        const char *next = visible.text + at;
        uint32_t code_point;
        step = utf8_decode(next, visible.length - at, &code_point);
        if (step == 0)
            break;
        if (spelling_of(code_point))
            strbuf_add(out, spelling_of(code_point));
        else if (!is_in_every_font(code_point))
            step = add_foreign(out, next, visible.length - at, is_label);
        else
            strbuf_add_bytes(out, next, step);
        /* Two hyphens or commas would become a dash or a quotation mark. */
        if ((*next == '-' || *next == ',') && next[1] == *next)
            strbuf_add(out, "{}");
    }
}

void tex_add_text(struct strbuf *out, const char *text)
{
    add_text(out, text, false);
}

void tex_add_label(struct strbuf *out, const char *text)
{
    add_text(out, text, true);
}

const char *tex_warning(struct arena *arena, const char *source)
{
    struct strings foreign = {0};
    while ((source = strstr(source, BEFORE_FOREIGN))) {
        source += strlen(BEFORE_FOREIGN);
        strings_add_once(arena, &foreign, arena_bytes(arena, source, strcspn(source, "\\")));
    }
    if (!foreign.count)
        return NULL;
    return arena_format(arena,
                        "pdflatex cannot print %s; use LuaLaTeX or XeLaTeX with a font that has "
                        "these characters, or give other --names",
                        strings_some(arena, &foreign));
}
