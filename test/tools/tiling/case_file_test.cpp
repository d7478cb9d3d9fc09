// The JSON format of tiling cases.
#include <doctest/doctest.h>

#include <cstring>
#include <stdexcept>

#include <fractile/tiling/rules.hpp>

#include "tools/tiling/case_file.hpp"

namespace fractile {
namespace {

std::string Rewritten(const std::string& text)
{
    std::string written;
    for (const NamedCase& named : ParseCases(text, "f")) {
        written += WriteCase(named.name, named.product) + "\n";
    }
    return written;
}

std::string Refusal(const std::string& text)
{
    try {
        ParseCases(text, "f");
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "accepted";
}

const std::string kTypes = R"("a": "fp16", "b": "fp16", "c": "fp32")";

TEST_CASE("a written case reads back as the same case")
{
    for (const NamedCase& named : ReadCases(FRACTILE_TEST_DATA "/tilings.jsonl")) {
        const NamedCase again = ParseCases(WriteCase(named.name, named.product), "f").at(0);
        CAPTURE(named.name);
        CHECK(again.name == named.name);
        CHECK(std::memcmp(&again.product.tiling, &named.product.tiling, sizeof(TCubeTiling)) == 0);
        CHECK(CheckTiling(again.product).count == CheckTiling(named.product).count);
    }
    const std::string name = "a \"b\"\n\\ \xC3\xA9";
    CHECK(ParseCases(WriteCase(name, TilingCase{}), "f").at(0).name == name);
}

TEST_CASE("files as people save them give the same cases")
{
    const std::string one = R"({"name": "x", )" + kTypes + R"(, "config": {"A.pos": "VECOUT"}, "tiling": {"M": 5}})";
    const std::string pretty = "{\r\n\t\"tiling\": {\r\n\"M\" : 5\r\n},\r\n\"c\":\"FP32\",\"version\":1,\"b\":\"fp16\","
                               "\"a\":\"Fp16\",\r\n\"config\":{\"A.pos\":\"vecout\"},\"arch\":3510,\"name\":\"x\"}";
    const std::string expected = Rewritten(one + "\n" + one + "\n");
    const std::string texts[] = {one + "\n" + one, "\xEF\xBB\xBF" + one + "\r\n\r\n  \r\n" + one + "\r\n",
                                 "\xEF\xBB\xBF\n[" + one + ",\n" + pretty + "]", pretty + pretty, one + "\r" + one};
    for (const std::string& text : texts) {
        CHECK(Rewritten(text) == expected);
    }
}

TEST_CASE("bad input is refused with its line and key")
{
    const auto third = [](const std::string& member) { return "\n{" + kTypes + ",\n" + member + "}"; };
    const std::pair<std::string, const char*> refusals[] = {
        {third(R"("tilling": {})"), R"(f:3: unknown key "tilling" in a case; the keys are version, name)"},
        {third(R"("tiling": {"basem": 1})"), R"(f:3: unknown key "basem" in "tiling"; write "baseM")"},
        {third(R"("config": {"A.position": "GM"})"), R"(f:3: unknown key "A.position" in "config")"},
        {third(R"("tiling": {"M": "64"})"), R"(f:3: "M" is the text "64", but must be an integer)"},
        {third("\"tiling\": {\"M\": 64.5\n}"), R"(f:3: "M" is 64.5, but must be an integer)"},
        {third(R"("tiling": {"M": null})"), R"(f:3: "M" is null)"},
        {third(R"("tiling": {"isBias": true})"), R"(f:3: "isBias" is true)"},
        {third(R"("tiling": {"M": 2147483648})"), R"(f:3: "M" is 2147483648, but must be an integer from -2147483648)"},
        {third(R"("tiling": {"M": -2147483649})"), R"(f:3: "M" is -2147483649)"},
        {third(R"("tiling": {"M": 18446744073709551615})"), R"(f:3: "M" is 18446744073709551615)"},
        {third(R"("tiling": {"M": 100000000000000000000})"), R"(f:3: "M" is 1e+20)"},
        {third(R"("tiling": {"M": 1e999})"), R"(f:3: not JSON near the key "M")"},
        {third(R"("tiling": [])"), R"(f:3: "tiling" is a list, but must be an object)"},
        {third(R"("config": {"basicM": -1})"), R"(f:3: "basicM" is -1, but must be an integer from 0)"},
        {third(R"("config": {"doNorm": 1})"), R"(f:3: "doNorm" is 1, but must be true or false)"},
        {third(R"("config": {"policy": "Mine"})"), R"(f:3: "policy" is the text "Mine", but must be one of Matmul)"},
        {third(R"("arch": 910)"), R"(f:3: "arch" is 910, but must be one of the numbers 1001, 2002)"},
        {third(R"("arch": 4294970806)"), R"(f:3: "arch" is 4294970806)"},
        {third(R"("violates": [13])"), R"(f:3: "violates" is a list, but must be a list of rule ids)"},
        {third(R"("a": "fp16")"), R"(f:3: the key "a" is repeated; it is also on line 2)"},
        {third(R"("new": 1, "version": 2)"), R"(f:3: "version" is 2, but must be 1)"},
        {third(R"("name": "x",)"), R"(f:3: not JSON near the key "name": there is a trailing comma before '}')"},
        {"[{" + kTypes + "},\n]", "f:2: not JSON: there is a trailing comma before ']'"},
        {"// a comment\n{" + kTypes + "}", "f:1: not JSON: a comment starts here"},
        {third("/* why */"), R"(f:3: not JSON near the key "c": a comment starts here)"},
        {"```json\n{" + kTypes + "}", "f:1: not JSON: this is a Markdown fence"},
        {third(R"("arch":NaN)"), R"(f:3: not JSON near the key "arch": "NaN" is no value)"},
        {third(R"("name": fp16)"), R"(f:3: not JSON near the key "name": "fp16" is no value)"},
        {"{" + kTypes + "}\n# next", "f:2: not JSON: a comment starts here"},
        {third(R"("name": )" + std::string(100000, '[')), "f:3: values are nested more than 8 deep"},
        {R"({"a": "fp16", "b": "fp16"})", R"(f:1: the case has no key "c")"},
        {"{" + kTypes, "f:1: not JSON"},
        {"\n\n42", "f:3: expected an object"},
        {"[[]]", "f:1: expected an object"},
        {" \n", "f: there is no case in it"},
        {std::string(kLargestCaseFile + 1, ' '), "f: the file is larger than the limit of 16 MiB"},
    };
    for (const auto& [text, start] : refusals) {
        CHECK(Refusal(text).substr(0, std::strlen(start)) == start);
    }
    for (const std::string& wide :
         {std::string("\xFF\xFE{\0", 4), std::string("{\0}\0", 4), std::string("\0{\0}", 4)}) {
        CHECK(Refusal(wide).ends_with("save the file as UTF-8, not UTF-16 or a code page"));
    }
}

} // namespace
} // namespace fractile
