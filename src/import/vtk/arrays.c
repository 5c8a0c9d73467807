// What the two kinds of VTK file share in reading arrays.
#include "import/text.h"
#include "import/vtk/vtk.h"

bool clv_vtk_find_type(clv_word name, clv_vtk_type *type)
{
    static const struct {
        const char *name, *legacy_name;
        clv_vtk_type type;
    } types[] = {
        {"int8", "char", {CLV_INT8, false}},
        {"int8", "signed_char", {CLV_INT8, false}},
        {"uint8", "unsigned_char", {CLV_UINT8, false}},
        {"int16", "short", {CLV_INT16, false}},
        {"uint16", "unsigned_short", {CLV_UINT16, false}},
        {"int32", "int", {CLV_INT32, false}},
        {"int32", "vtkIdType", {CLV_INT32, false}},
        {"uint32", "unsigned_int", {CLV_UINT32, false}},
        {"int64", "long", {CLV_INT32, true}},
        {"uint64", "unsigned_long", {CLV_UINT32, true}},
        {"float32", "float", {CLV_FLOAT32, false}},
        {"float64", "double", {CLV_FLOAT64, false}},
    };
    const size_t prefix = strlen("vtktype");
    if (name.length > prefix && clv_starts_any_case(name.text, "vtktype"))
        name = (clv_word){name.text + prefix, name.length - prefix};
    for (size_t i = 0; i < CLV_COUNT_OF(types); i++)
        if (clv_word_is(name, types[i].name) || clv_word_is(name, types[i].legacy_name)) {
            *type = types[i].type;
            return true;
        }
    return false;
}

double clv_vtk_read_value(const char *at, clv_vtk_type type, bool big_endian)
{
    if (!type.is_wide)
        return clv_scalar_read(at, type.scalar, big_endian);
    return clv_scalar_read(big_endian ? at : at + 4, type.scalar, big_endian) * 0x1p32 +
           clv_scalar_read(big_endian ? at + 4 : at, CLV_UINT32, big_endian);
}

// VTK itself takes bytes for colours. Other numbers must be called so.
int clv_vtk_color_rank(clv_word name, clv_vtk_type type, uint32_t width, bool is_active)
{
    bool is_named = clv_word_is(name, "rgb") || clv_word_is(name, "rgba") ||
                    (name.length <= strlen("colours") && clv_starts_any_case(name.text, "colo"));
    if ((width != 3 && width != 4) || (type.scalar != CLV_UINT8 && !is_named))
        return 0;
    return is_active ? CLV_VTK_SURE_RANK : 1 + is_named;
}

void clv_vtk_piece_free(clv_context *context, clv_vtk_piece *piece)
{
    for (int role = 0; role < CLV_VTK_ROLES; role++)
        clv_array_free(context, &piece->arrays[role]);
}
