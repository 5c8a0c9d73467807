// Version 1 of meshopt's attribute codec, from appendix A of KHR_meshopt_compression. The
// libmeshoptimizer of Debian 12 knows only version 0.
#include "base/vector.h"
#include "import/gltf/meshopt.h"

enum { GROUP = 16, MOST_IN_BLOCK = 256, BLOCK_BYTES = 8192, LEAST_TAIL = 24 };
enum { CONTROL_ZEROS = 2, CONTROL_LITERAL = 3 };
enum { BYTE_DELTAS, SHORT_DELTAS, WORD_XOR };

typedef struct meshopt_cursor {
    const uint8_t *at, *end;
} meshopt_cursor;

// NULL if fewer are left.
static const uint8_t *take(meshopt_cursor *in, size_t count)
{
    if ((size_t)(in->end - in->at) < count)
        return NULL;
    in->at += count;
    return in->at - count;
}

static unsigned two_bits(const uint8_t *packed, size_t index)
{
    return packed[index / 4] >> index % 4 * 2 & 3;
}

// A value with all its bits set stands for a whole byte, which follows the group.
static bool read_group(meshopt_cursor *in, unsigned bits, uint8_t deltas[GROUP])
{
    const uint8_t *packed = take(in, GROUP * bits / 8);
    unsigned sentinel = (1U << bits) - 1;
    for (unsigned i = 0; packed && i < GROUP; i++) {
        unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = bits ? packed[i * bits / 8] >> shift & sentinel : 0;
        if (bits % 8 == 0 || deltas[i] != sentinel)
            continue;
        const uint8_t *whole = take(in, 1);
        if (!whole)
            return false;
        deltas[i] = *whole;
    }
    return packed != NULL;
}

// The deltas of one byte of each element of a block.
static bool read_deltas(meshopt_cursor *in, unsigned control, size_t count, uint8_t *deltas)
{
    static const uint8_t widths[] = {0, 1, 2, 4, 8};
    if (control == CONTROL_ZEROS) {
        memset(deltas, 0, count);
        return true;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *head = take(in, control == CONTROL_LITERAL ? count : (groups + 3) / 4);
    if (!head)
        return false;
    if (control == CONTROL_LITERAL) {
        memcpy(deltas, head, count);
        return true;
    }
    for (size_t group = 0; group < groups; group++)
        if (!read_group(in, widths[control + two_bits(head, group)], deltas + group * GROUP))
            return false;
    return true;
}

// The next value of a channel, which is four bytes of an element.
static uint32_t apply_delta(unsigned mode, uint32_t last, uint32_t delta)
{
    if ((mode & 15) == WORD_XOR)
        return last ^ (delta >> mode / 16 | delta << (32 - mode / 16) % 32);
    unsigned bits = mode == SHORT_DELTAS ? 16 : 8;
    uint32_t mask = (1U << bits) - 1, next = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        next |= (((last >> shift) + (zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1)) & mask) << shift;
    }
    return next;
}

static uint32_t word_of(const uint8_t *bytes, size_t step)
{
    return bytes[0] | bytes[step] << 8 | bytes[2 * step] << 16 | (uint32_t)bytes[3 * step] << 24;
}

static bool read_block(meshopt_cursor *in, const uint8_t *modes, const uint8_t *previous,
                       size_t count, size_t stride, uint8_t *elements)
{
    const uint8_t *controls = take(in, stride / 4);
    for (size_t first = 0; controls && first < stride; first += 4) {
        uint8_t deltas[4 * MOST_IN_BLOCK];
        for (size_t byte = 0; byte < 4; byte++)
            if (!read_deltas(in, two_bits(controls, first + byte), count,
                             deltas + byte * MOST_IN_BLOCK))
                return false;
        uint32_t value = word_of(previous + first, 1);
        for (size_t i = 0; i < count; i++) {
            value = apply_delta(modes[first / 4], value, word_of(deltas + i, MOST_IN_BLOCK));
            for (size_t byte = 0; byte < 4; byte++)
                elements[i * stride + first + byte] = (uint8_t)(value >> 8 * byte);
        }
    }
    return controls != NULL;
}

bool clv_meshopt_decode_version_1(const clv_meshopt_stream *stream, uint8_t *elements)
{
    size_t stride = stream->stride, tail = CLV_MAX(stride + stride / 4, LEAST_TAIL);
    if (stream->size <= tail)
        return false;
    const uint8_t *modes = stream->bytes + stream->size - stride / 4, *previous = modes - stride;
    for (size_t i = 0; i < stride / 4; i++)
        if (modes[i] > SHORT_DELTAS && (modes[i] & 15) != WORD_XOR)
            return false;
    meshopt_cursor in = {stream->bytes + 1, stream->bytes + stream->size - tail};
    size_t in_block = CLV_MIN(BLOCK_BYTES / stride / GROUP * GROUP, MOST_IN_BLOCK);
    for (size_t left = stream->count, count; left; left -= count) {
        count = CLV_MIN(left, in_block);
        if (!read_block(&in, modes, previous, count, stride, elements))
            return false;
        elements += count * stride;
        previous = elements - stride;
    }
    return in.at == in.end;
}
