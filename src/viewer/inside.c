#include "viewer/inside.h"

#include "cli/common/load.h"
#include "cli/common/parts.h"

#include <math.h>

static const char *const sections[] = {NULL, "x<", "y<", "z<", "x>", "y>", "z>"};

// The rule is a value of --section, so that the printed command gives the same picture.
static bool apply_section(view_state *self, clv_error *error)
{
    hand_section *own = &self->section;
    clv_cutaway cutaway = clv_cutaway_default();
    cli_style_cutaway(&self->options, &cutaway);
    own->rule[0] = '\0';
    if (own->kind) {
        snprintf(own->rule, sizeof own->rule, "%s%d%%", sections[own->kind], 50 + own->shift);
        if (!clv_cutaway_parse(self->scene, own->rule, &cutaway, error))
            return false;
    }
    if (own->is_added)
        return clv_cutaway_set(self->scene, own->id, &cutaway, error);
    own->id = clv_cutaway_add(self->scene, &cutaway, error);
    own->is_added = own->id != CLV_NONE;
    return own->is_added;
}

static void show_section(view_state *self)
{
    clv_error error;
    if (apply_section(self, &error))
        view_state_notify(self, "section %s", self->section.kind ? self->section.rule : "off");
    else
        view_state_notify(self, "%.200s", error.message);
    view_state_invalidate(self, STALE_MOVING);
}

void inside_cycle_section(view_state *self, int step)
{
    int count = CLI_COUNT_OF(sections);
    self->section.kind = (self->section.kind + step + count) % count;
    show_section(self);
}

void inside_move_section(view_state *self, int percent)
{
    self->section.kind += !self->section.kind;
    self->section.shift = (int)fmax(-50, fmin(self->section.shift + percent, 50));
    show_section(self);
}

// The first time, the parts become containers. They are drawn exactly without new trees.
static bool apply_explosion(view_state *self, clv_error *error)
{
    clv_compile_def def = cli_compile_def(&self->options, CLV_SORT_EXACT);
    def.effort = CLV_EFFORT_NONE;
    return cli_explode(self->scene, &self->options, error) &&
           clv_compile(self->scene, &def, error) &&
           (!self->section.kind || apply_section(self, error));
}

void inside_explode_by(view_state *self, double step)
{
    cli_factors *factors = &self->options.explode;
    double factor = fmax(0, (factors->count ? factors->values[factors->count - 1] : 0) + step);
    *factors = (cli_factors){{factor}, 1};
    self->is_exploded_by_hand = true;
    clv_error error;
    if (apply_explosion(self, &error))
        view_state_notify(self, "explode %g", factor);
    else
        view_state_notify(self, "%.200s", error.message);
    view_state_invalidate(self, STALE_MOVING);
}

void inside_restore(view_state *self)
{
    clv_error error;
    self->section.is_added = false;
    if (self->is_exploded_by_hand ? !apply_explosion(self, &error)
                                  : self->section.kind && !apply_section(self, &error))
        view_state_notify(self, "%.200s", error.message);
}
