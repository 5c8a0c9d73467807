// The vector types, for the number of LANES that the including file has defined. C's operators work
// on them lane by lane, and a comparison gives a mask: all ones where it holds, else 0.
//
// Each file of isa/ then defines the few operations that C has no operator for, as isa/scalar.h
// specifies them. All else is written once, and gives the same bits for any number of lanes.
#ifndef CLV_RASTER_KERNEL_VECTORS_H
#define CLV_RASTER_KERNEL_VECTORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef __clang__
#define CLV_UNROLL // It unrolls short loops unasked.
#define CLV_UNROLL_LANES
#else
#define CLV_UNROLL _Pragma("GCC unroll 4")
#define CLV_UNROLL_LANES _Pragma("GCC unroll 16")
#endif

// Doubles fill two registers where floats fill one.
enum { HALVES = LANES > 1 ? 2 : 1, HALF_LANES = LANES / HALVES };

// For arrays of numbers that are written as vectors. A store across two cache lines is slow.
#define VECTOR_ALIGNED _Alignas(8 * HALF_LANES)

#define VECTOR(bytes) __attribute__((vector_size(bytes)))
typedef float floats VECTOR(4 * LANES);
typedef int32_t ints VECTOR(4 * LANES);
typedef uint32_t words VECTOR(4 * LANES);
typedef uint16_t shorts VECTOR(4 * LANES);
typedef int8_t bytes VECTOR(4 * LANES);
typedef uint8_t wrapping_bytes VECTOR(4 * LANES);
typedef double doubles VECTOR(8 * HALF_LANES);
typedef uint64_t double_bits VECTOR(8 * HALF_LANES);

// For append_run(). Most runs are short, and a wider store would mostly straddle two cache lines.
enum { RUN_LANES = LANES == 16 ? HALF_LANES : LANES };
typedef uint32_t run_words VECTOR(4 * RUN_LANES);

// A bit for each lane, and for each byte, of a vector.
typedef uint32_t lane_set;
#if LANES == 16
typedef uint64_t byte_set;
#else
typedef uint32_t byte_set;
#endif

#define ALL_LANES ((lane_set)((1U << LANES) - 1))

#endif
