// meshopt's filters, from appendix B of KHR_meshopt_compression. libmeshoptimizer's own round
// differently on each instruction set.
#include "base/vector.h"
#include "import/gltf/meshopt.h"
#include "import/scalar.h"

// These three turn the four integers of an element into what they stand for, with `unit` for 1.

static void from_octahedral(double v[4], double unit)
{
    double one = CLV_MAX(v[2], 1), depth = one - fabs(v[0]) - fabs(v[1]), fold = CLV_MIN(depth, 0);
    clv_vec3 normal =
        clv_normalize((clv_vec3){v[0] - copysign(fold, v[0]), v[1] - copysign(fold, v[1]), depth});
    v[0] = normal.x * unit;
    v[1] = normal.y * unit;
    v[2] = normal.z * unit;
}

// The largest component is left out, and the last integer holds its place and the others' scale.
static void from_quaternion(double v[4], double unit)
{
    int last = (int)v[3];
    clv_vec3 rest = clv_scale((clv_vec3){v[0], v[1], v[2]}, sqrt(0.5) / (last | 3));
    const double parts[] = {sqrt(CLV_MAX(1 - clv_dot(rest, rest), 0)), rest.x, rest.y, rest.z};
    for (int i = 0; i < 4; i++)
        v[(last + i) & 3] = parts[i] * unit;
}

// YCoCg, with signed chroma. The top bit of the alpha marks how many bits all four have.
static void from_color(double v[4], double unit)
{
    unsigned marked = (unsigned)v[3], full = UINT32_MAX >> __builtin_clz(marked | 1);
    unsigned alpha = marked & full >> 1;
    double orange = v[1] - (2 * v[1] > unit ? unit + 1 : 0),
           green = v[2] - (2 * v[2] > unit ? unit + 1 : 0);
    const double color[] = {v[0] + orange - green, v[0] + green, v[0] - orange - green,
                            alpha << 1 | (alpha & 1)};
    for (int i = 0; i < 4; i++)
        v[i] = clv_clamp(color[i] * unit / full, 0, unit);
}

static void put_integer(uint8_t *at, size_t size, uint32_t value)
{
    for (size_t byte = 0; byte < size; byte++)
        at[byte] = (uint8_t)(value >> 8 * byte);
}

static void from_exponential(uint8_t *word)
{
    double mantissa = clv_scalar_read(word + 2, CLV_INT8, false) * 65536 +
                      clv_scalar_read(word, CLV_UINT16, false);
    int exponent = (int)clv_scalar_read(word + 3, CLV_INT8, false);
    float value = ldexpf((float)mantissa, exponent);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(word, sizeof bits, bits);
}

static void unfilter_element(clv_meshopt_filter filter, size_t size, uint8_t *element)
{
    clv_scalar type = filter == CLV_MESHOPT_COLOR ? (size == 1 ? CLV_UINT8 : CLV_UINT16)
                                                  : (size == 1 ? CLV_INT8 : CLV_INT16);
    double v[4], unit = clv_scalar_unit(type);
    for (size_t i = 0; i < 4; i++)
        v[i] = clv_scalar_read(element + i * size, type, false);
    if (filter == CLV_MESHOPT_OCTAHEDRAL)
        from_octahedral(v, unit);
    else if (filter == CLV_MESHOPT_QUATERNION)
        from_quaternion(v, unit);
    else
        from_color(v, unit);
    for (size_t i = 0; i < 4; i++)
        put_integer(element + i * size, size, (uint32_t)(int64_t)(v[i] + copysign(0.5, v[i])));
}

void clv_meshopt_unfilter(const clv_meshopt_stream *stream, uint8_t *elements)
{
    uint8_t *end = elements + stream->count * stream->stride;
    if (stream->filter == CLV_MESHOPT_EXPONENTIAL)
        for (uint8_t *word = elements; word < end; word += 4)
            from_exponential(word);
    else if (stream->filter != CLV_MESHOPT_NONE)
        for (uint8_t *element = elements; element < end; element += stream->stride)
            unfilter_element(stream->filter, stream->stride / 4, element);
}
