// The vector calls that only chips before 2201 have. Each is one compile error.
#pragma once

#define FRACTILE_OF_OLDER_CHIPS(Name, instead)                                                                         \
    template <class T = void, bool isSetMask = true, class First, class... Rest>                                       \
    void Name(const First& /*dst*/, const Rest&... /*rest*/)                                                           \
    {                                                                                                                  \
        static_assert(sizeof(First) == 0, #Name ": neither 2201 nor 3510 has this call; " instead);                    \
    }

namespace AscendC {

FRACTILE_OF_OLDER_CHIPS(ProposalConcat, "Sort32 takes scores and indices as they are")
FRACTILE_OF_OLDER_CHIPS(ProposalExtract, "Extract separates the scores of sorted records from their indices")
FRACTILE_OF_OLDER_CHIPS(RpSort16, "use Sort32")
FRACTILE_OF_OLDER_CHIPS(MrgSort4, "use MrgSort")
FRACTILE_OF_OLDER_CHIPS(VectorPadding, "Gather can repeat or mirror the elements at an edge")

} // namespace AscendC

#undef FRACTILE_OF_OLDER_CHIPS
