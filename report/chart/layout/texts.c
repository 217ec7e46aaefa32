/* Texts with their places. */
#include <math.h>

#include "report/chart/layout/dressing.h"

void texts_add_lines(struct arena *arena, const struct lettering *lettering,
                     struct placed_texts *texts, struct placed_text first)
{
    double angle = first.degrees * M_PI / 180;
    char *rest = arena_text(arena, first.text);
    for (struct placed_text line = first; (line.text = strsep(&rest, "\n"));) {
        if (*line.text)
            *list_add(arena, texts) = line;
        line.x += sin(angle) * lettering->line;
        line.y -= cos(angle) * lettering->line;
    }
}

void dressing_add(struct dressing *dressing, struct placed_text first)
{
    texts_add_lines(dressing->arena, dressing->lettering, &dressing->placed->texts, first);
}

struct box text_box(const struct lettering *lettering, const struct placed_text *text)
{
    static const double share_before[] = {
        [ALIGN_LEFT] = 0, [ALIGN_CENTRE] = 0.5, [ALIGN_RIGHT] = 1};
    double scale = text->is_small ? SMALL_TEXT : 1, angle = text->degrees * M_PI / 180;
    double length = text_width(lettering, text->text) * scale;
    /* Numbers among the marks reach neither above capitals nor below the line. */
    bool is_low = text->is_small && text->role == TEXT_OF_MARK;
    double half = lettering->size * scale * (is_low ? 0.36 : 0.5);
    double before = length * share_before[text->alignment], after = length - before;
    return (struct box){.left = text->x - before * cos(angle) - half * sin(angle),
                        .right = text->x + after * cos(angle) + half * sin(angle),
                        .bottom = text->y - before * sin(angle) - half * cos(angle),
                        .top = text->y + after * sin(angle) + half * cos(angle)};
}
