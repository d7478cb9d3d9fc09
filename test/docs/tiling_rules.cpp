// Holds docs/reference/tiling-rules.md to the list of tiling rules.
#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <string>
#include <utility>

#include <fractile/tiling/rule_list.hpp>

#include "generated_page.hpp"

namespace fractile {
namespace {

constexpr const char* kIntroduction = R"(# Tiling rules

A message such as `breaks T13` names one of these rules for the tiling and the config of a [`Matmul` object](matmul.md).
[Tiling](tiling.md#fields) explains the fields, and [where the rules are checked](tiling.md#rules). This page is generated from
`include/fractile/tiling/rule_list.hpp`.

A broken rule is an error, unless its entry says otherwise: in a kernel some only warn, since working programs break them.
`fractile tiling check` takes them all for errors.

A *tile* of A is `baseM x baseK`, one of B `baseK x baseN`, and one of C `baseM x baseN`. A *load* is what one copy
brings into L1: `stepM x stepKa` tiles of A, or `stepN x stepKb` tiles of B.
[Architectures](architectures.md) has the size of each buffer.
)";

using enum TilingRule;

// What rules.hpp tests, where a rule's one sentence leaves that open.
constexpr std::pair<TilingRule, const char*> kDetails[] = {
    {T01, "So depthA1 is at least 1."},
    {T02, "So depthB1 is at least 1."},
    {T03, "So stepM is at least 1."},
    {T04, "So stepN is at least 1."},
    {T06, "On 1001 and 2002, transLength is at least 1."},
    {T07, "On 1001 and 2002, transLength is at most a quarter of UB."},
    {T13, "Two tiles count if dbL0A and dbL0B are both 2, and otherwise one."},
    {T14, "They count as in [T13](#t13), and at the size of A's elements, as in the vendor's check."},
    {T15, "Two tiles of sums count if dbL0C is 2, and otherwise one."},
    {T16, "That is half of L0A. The rule holds with Norm or MDL."},
    {T17, "That is half of L0B. The rule holds with Norm or MDL."},
    {T21, "They count as in [T15](#t15). A run-time tiling that breaks this draws a warning."},
    {T22, "A tile has a byte for each 32 elements along K, and the tiles count as in [T13](#t13)."},
    {T23, "They count as in [T22](#t22)."},
    {T24, "Here and up to T27, SpecialMDL counts as MDL."},
    {T26, "So depthA1 is at most 2 x stepM x stepKa."},
    {T27, "So depthB1 is at most 2 x stepN x stepKb."},
    {T31, "A batch is an object whose inputs have a `LayoutMode`."},
    {T33, "This concerns 1001 and 2002."},
    {T36, "So singleCoreK is at most baseK. The rule holds with MDL, with scales, and for a batch with Norm."},
    {T37, "The rule holds with MDL, and with scales."},
    {T38, "With MDL, stepN is at least 2."},
    {T39, "With MDL, stepM is at least 2."},
    {T47, "This concerns a batchMode of BATCH_LARGE_THAN_L1 or SINGLE_LARGE_THAN_L1."},
    {T49, "T49 to T52 concern 3510."},
    {T53, "These are `M`, `N`, `Ka`, `Kb`, the three `singleCore*` and `base*` fields, stepKa and stepKb."},
    {T54, "It is from 1 to the number of cube cores, or of vector cores in a mixed kernel."},
    {T55, "So usedCoreNum is the number of blocks of C, or that times the parts along K. A batch is exempt."},
    {T56, "So singleCoreM is at most `M`, singleCoreN at most `N`, and singleCoreK at most `Ka` and `Kb`."},
    {T58, "This concerns baseM and baseN."},
    {T59,
     "It is a multiple of 16; of 32 bytes of elements if only B is transposed; and of 64 with scales or a sparse B."},
    {T61, "Unlike in [T14](#t14), they count at the size of B's own elements."},
    {T63, "Without MDL, depthA1 and depthB1 are each the tiles of one load or of two."},
    {T64, "There are depthA1 tiles of A and depthB1 of B. In a kernel the bias counts only once it is set."},
    {T65, "So `M` and singleCoreM are multiples of 16, and `Ka` and singleCoreK of 32 bytes of elements."},
    {T66, "So `N` and singleCoreN are multiples of 16, and `Kb` and singleCoreK of 32 bytes of elements."},
    {T67, "This does not concern 3510."},
    {T68, "So stepM is 1 unless stepKa tiles cover singleCoreK, and stepN is 1 unless stepKb tiles do."},
    {T69, "So one input's number of loads along K is a multiple of the other's."},
    {T70, "The rule holds with scales and MDL."},
    {T71, "With MDL, if byte 2 of mxTypePara is above 1, stepKa x byte 0 tiles cover singleCoreK. Likewise for byte 3, "
          "stepKb and byte 1."},
    {T72, "If A or B is not in GM, the number of scales along singleCoreK, one for each 32 elements, is even."},
    {T73, "This concerns the block's extent along the stored rows."},
    {T74,
     "So stepM is at most 3, singleCoreK at most 3 x baseK, and stepKa and stepKb are the number of tiles along K."},
    {T75, "This concerns the two triangular [policies](policies.md), and the one with scales."},
    {T77, "So each `singleCore*` field equals its `base*` field."},
};

// Puts each camelCase or UPPER_SNAKE word in backticks.
std::string WithNamesAsCode(const std::string& sentences)
{
    std::string text;
    std::istringstream words(sentences);
    for (std::string word; words >> word;) {
        const size_t end = word.find_last_not_of(",.;") + 1;
        const bool isCamel =
            std::islower(word[0]) != 0 && std::ranges::any_of(word, [](char c) { return std::isupper(c); });
        const bool isName = isCamel || word.find('_') != std::string::npos;
        text += text.empty() ? "" : " ";
        text += isName ? fmt::format("`{}`{}", word.substr(0, end), word.substr(end)) : word;
    }
    return text;
}

// Empty for the usual effect, an error.
const char* EffectInKernel(TilingRule rule)
{
    if (IsConfigRule(rule)) {
        return " In a kernel it is a compile error.";
    }
    if (!IsCheckedInKernel(rule)) {
        return " In a kernel it is not checked.";
    }
    return IsErrorInKernel(rule) || ReadsWrongData(rule) ? "" : " In a kernel it only warns.";
}

std::string EntryOf(TilingRule rule)
{
    const TilingRuleText& words = TextOf(rule);
    std::string demand = WithNamesAsCode(words.demand);
    demand[0] = static_cast<char>(std::toupper(demand[0]));
    const auto* detail = std::ranges::find(kDetails, rule, &std::pair<TilingRule, const char*>::first);
    return fmt::format("\n## {}\n\n**{}.**{}\nFix: {}.{}\n", words.id, demand,
                       detail != std::end(kDetails) ? " " + WithNamesAsCode(detail->second) : "",
                       WithNamesAsCode(words.advice), EffectInKernel(rule));
}

} // namespace
} // namespace fractile

int main(int argc, char** argv)
{
    using namespace fractile;
    std::string page = kIntroduction;
    for (size_t rule = 0; rule < std::size(kTilingRules); ++rule) {
        page += EntryOf(static_cast<TilingRule>(rule));
    }
    return docs::HoldPageTo(page, argc, argv);
}
