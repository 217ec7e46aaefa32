/* Text for LaTeX, in tables and in figures. */
#ifndef PB_TABLE_TEX_H
#define PB_TABLE_TEX_H

#include "store/lib/base/strings.h"

/*
 * Adds source that prints the text as typed and needs no package. Scripts that pdflatex has no font
 * for, such as Chinese, are kept for XeLaTeX, LuaLaTeX and the CJK package, and otherwise print as
 * code points, so that the document always compiles.
 */
void tex_add_text(struct strbuf *out, const char *text);
/* The same with a question mark in place of each code point, which a figure has no room for. */
void tex_add_label(struct strbuf *out, const char *text);
/* The warning for source from those two that has such characters; or NULL. */
const char *tex_warning(struct arena *arena, const char *source);

#endif
