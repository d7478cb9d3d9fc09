// Lets a finding fail the running doctest case, with no word in the test's source. The library finds GoogleTest itself.
#pragma once

namespace doctest {
struct ContextOptions;
const ContextOptions* getContextOptions();
namespace detail {
struct MessageBuilder;
} // namespace detail
} // namespace doctest

namespace fractile::detail {

struct TestFramework {
    const void* (*runningTest)(); // null between tests
    void (*fail)(const char* file, int line, const char* text);
};

// While one lives, the library uses that framework.
struct FrameworkInUse {
    explicit FrameworkInUse(const TestFramework& framework);
    FrameworkInUse(const FrameworkInUse&) = delete;
    FrameworkInUse& operator=(const FrameworkInUse&) = delete;
    ~FrameworkInUse();
};

// This overload is viable only where doctest's types are complete.
template <class Options, class Builder, class = decltype(sizeof(Options::currentTest) + sizeof(Builder))>
static void UseDoctest(int /*preferred*/)
{
    static constexpr TestFramework kDoctest = {[]() -> const void* {
                                                   const Options* options = doctest::getContextOptions();
                                                   return options == nullptr ? nullptr : options->currentTest;
                                               },
                                               [](const char* file, int line, const char* text) {
                                                   Builder builder(file, line, decltype(Builder::m_severity)::is_check);
                                                   // Some releases print a plain pointer as an address.
                                                   (builder * decltype(Builder::m_string)(text)).log();
                                               }};
    static const FrameworkInUse kUse(kDoctest);
}

template <class Options, class Builder>
static void UseDoctest(long /*otherwise*/)
{
}

// A compiler instantiates this at the end of the file, where doctest's types are complete if it is included anywhere.
template <class Options, class Builder>
static bool LookForDoctest()
{
    UseDoctest<Options, Builder>(0);
    return true;
}

[[maybe_unused]] static const bool kLookedForDoctest =
    LookForDoctest<doctest::ContextOptions, doctest::detail::MessageBuilder>();

} // namespace fractile::detail
