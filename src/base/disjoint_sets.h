// Union-find with path halving (Tarjan and van Leeuwen, 1984). By member, `sets` has the member
// itself, to begin with, or an earlier one of its set. So the root of a set is its least member.
#ifndef CLV_BASE_DISJOINT_SETS_H
#define CLV_BASE_DISJOINT_SETS_H

#include <assert.h>
#include <stdint.h>

static inline uint32_t clv_set_root(uint32_t *sets, uint32_t member)
{
    assert(sets[member] <= member);
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

static inline void clv_sets_unite(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = clv_set_root(sets, a);
    b = clv_set_root(sets, b);
    if (a < b)
        sets[b] = a;
    else
        sets[a] = b;
}

#endif
