// GM buffers and launches for tests.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/core.hpp>
#include <fractile/runtime/findings.hpp>
#include <fractile/runtime/launch.hpp>
#include <fractile/runtime/options.hpp>

namespace fractile::test {

// An array in GM, which here is host memory too: a test reads and writes it directly.
template <class Element>
class Gm {
public:
    explicit Gm(size_t count) : count_(count)
    {
        REQUIRE(aclrtMalloc(&address_, count * sizeof(Element), ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    }
    explicit Gm(const std::vector<Element>& values) : Gm(values.size())
    {
        std::memcpy(address_, values.data(), count_ * sizeof(Element));
    }
    Gm(const Gm&) = delete;
    Gm& operator=(const Gm&) = delete;
    ~Gm() { aclrtFree(address_); }

    Element* Data() const { return static_cast<Element*>(address_); }
    size_t Size() const { return count_; }
    Element& operator[](size_t index) const { return Data()[index]; }
    std::vector<Element> Values() const { return {Data(), Data() + count_}; }

private:
    void* address_ = nullptr;
    size_t count_;
};

struct Outcome {
    std::vector<Finding> findings;
    std::string text; // as it would be printed
    aclError status = ACL_SUCCESS;

    // Whether a finding of this kind and severity has `part` in its text or notes.
    bool Has(FindingKind kind, const std::string& part = "", Severity severity = Severity::Error) const
    {
        for (const Finding& finding : findings) {
            if (finding.kind == kind && finding.severity == severity &&
                ToText(finding).find(part) != std::string::npos) {
                return true;
            }
        }
        return false;
    }
};

// Restores the options when it ends.
class ScopedOptions {
public:
    ScopedOptions() : saved_(CurrentOptions()) {}
    ScopedOptions(const ScopedOptions&) = delete;
    ScopedOptions& operator=(const ScopedOptions&) = delete;
    ~ScopedOptions() { CurrentOptions() = saved_; }

    Options* operator->() const { return &CurrentOptions(); }

private:
    Options saved_;
};

inline std::vector<InstructionSet> AvailableInstructionSets()
{
    std::vector<InstructionSet> sets;
    for (const auto set : kInstructionSets) {
        if (IsAvailable(set)) {
            sets.push_back(set);
        }
    }
    return sets;
}

inline Outcome SubmitAndWait(int64_t blocks)
{
    const FindingCapture capture;
    Submit(blocks);
    const aclError status = aclrtSynchronizeStream(nullptr);
    return {capture.Findings(), capture.Text(), status};
}

// A core's modes outlast a kernel, and one test must not leave them to the next.
inline void ResetModes()
{
    CurrentCore().modes = {};
    CurrentCore().vector.counterMode = false;
}

template <class Body>
struct ResettingModes : Body {
    ~ResettingModes()
    {
        if (InKernel()) {
            ResetModes();
        }
    }
};

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Body>
Outcome Run(KernelKind kind, int64_t blocks, Body body)
{
    Stage(kind, ResettingModes<std::conditional_t<std::is_class_v<Body>, Body, std::function<void()>>>{body});
    return SubmitAndWait(blocks);
}

// For a kernel that must draw no finding.
template <class Body>
void RunClean(KernelKind kind, int64_t blocks, Body body)
{
    REQUIRE(Run(kind, blocks, body).text == "");
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::test
