// Checking a caller's view. What its cameras and immediates hold is checked where it is used.
#include "base/image.h"
#include "base/sized.h"
#include "frame/capture.h"
#include "scene/edit.h"

static bool check_choices(const clv_view *view, clv_error *error)
{
    return clv_check_enum("shade", view->shade, CLV_SHADE_OVERDRAW, error) &&
           clv_check_enum("tonemap", view->tonemap, CLV_TONEMAP_NONE, error) &&
           clv_check_enum("cull", view->cull, CLV_CULL_BACK, error) &&
           clv_check_enum("filter", view->filter, CLV_FILTER_TRILINEAR, error) &&
           clv_check_enum("sort", view->sort, CLV_SORT_DIRECT, error) &&
           clv_check_enum("isa", view->isa, CLV_ISA_NEON, error);
}

static bool check_outline(const clv_outline *outline, clv_error *error)
{
    return clv_check_enum("edges", outline->edges, CLV_EDGES_ALL, error) &&
           clv_check_color("the outline's colour", outline->color, error) &&
           clv_check_size("the outline's width", outline->width, error) &&
           clv_check_range("the outline's crease angle", outline->crease_angle, 0, 180, error);
}

bool clv_capture_check_view(const clv_capture *job)
{
    const clv_view *view = &job->view;
    clv_error *error = job->error;
    if (view->samples != 1 && view->samples != 4 && view->samples != 16)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "samples must be 1, 4 or 16, not %d",
                        view->samples);
    if (!isfinite(view->orbit))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "an orbit must be finite, not %g", view->orbit);
    if (!(view->exposure > 0 && isfinite(view->exposure)))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "an exposure must be finite and above 0, not %g",
                        view->exposure);
    return clv_image_check_size(view->width, view->height, error) && check_choices(view, error) &&
           clv_check_time(view->time, error) &&
           (view->opacity < 0 || clv_check_range("opacity", view->opacity, 0, 1, error)) &&
           (!view->background || clv_check_color("background", *view->background, error)) &&
           check_outline(&view->outline, error) &&
           clv_check_size("point_size", view->point_size, error) &&
           clv_check_range("pixel_scale", view->pixel_scale, 1e-3, 1e3, error) &&
           clv_sized_check(clv_camera, view->camera, error) &&
           clv_sized_check(clv_camera, view->cull_camera, error);
}
