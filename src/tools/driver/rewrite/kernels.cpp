// Turns the body of each __global__ function into a closure. The kind of core then travels with the function, so a
// launch needs to know nothing about it and may go through a pointer.
#include <map>

#include <fmt/format.h>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// The kind of a kernel that has no marker is found in the object file; see InferKinds.
struct Kind {
    std::string expression = "::fractile::KernelKind::MixTwoVectors";
    KernelsOfUnit use = {.onCube = true, .onVector = true, .someAreUnmarked = true};
};

struct Markers {
    Kind kind;
    std::string schedulingMode = "0";
};

class KernelRewriter {
public:
    KernelRewriter(Editor& editor, const Tokens& tokens, std::optional<CoreKind> onlyKind,
                   const RewriteOptions& options)
        : editor_(editor), tokens_(tokens), onlyKind_(onlyKind), options_(options)
    {
    }

    KernelsOfUnit Run()
    {
        for (TokenIndex index = 0; index < tokens_.Size(); ++index) {
            if (tokens_[index] == "__global__") {
                RewriteKernel(FunctionMarkedAt(tokens_, index));
            } else if (tokens_[index] == "KERNEL_TASK_TYPE_DEFAULT" && !body_.Contains(index)) {
                throw SourceError(tokens_, index,
                                  "KERNEL_TASK_TYPE_DEFAULT stands outside a kernel; put it in the body of the "
                                  "__global__ function");
            }
        }
        return use_;
    }

private:
    std::string Spelling(TokenRange range) const
    {
        std::string text;
        for (TokenIndex index = range.begin; index < range.end; ++index) {
            text.append(tokens_[index].text).append(tokens_[index] == ">" && tokens_[index + 1] == ">" ? "" : " ");
        }
        return text;
    }

    // A definition need not repeat the markers of its declaration.
    Markers MarkersOf(const MarkedFunction& kernel) const
    {
        const auto declared = declared_.find(tokens_[kernel.name].text);
        Markers markers = declared == declared_.end() ? Markers{} : declared->second;
        const TokenRange head = {kernel.specifiers.range.begin, kernel.endOfHead};
        if (const TokenIndex mode = tokens_.Find(head, {"__schedmode__"}); mode != head.end) {
            markers.schedulingMode = Spelling(tokens_.Inside(mode + 1));
        }
        const TokenIndex marker = tokens_.Find(head, {"__cube__", "__vector__", "__mix__"});
        if (tokens_[marker] == "__cube__") {
            markers.kind = {"::fractile::KernelKind::Cube", {.onCube = true}};
        } else if (tokens_[marker] == "__vector__") {
            markers.kind = {"::fractile::KernelKind::Vector", {.onVector = true}};
        } else if (tokens_[marker] == "__mix__") {
            const TokenRange ratio = tokens_.Inside(marker + 1);
            markers.kind = {"::fractile::detail::KindOfMix<" + Spelling(ratio) + ">()",
                            {.onCube = tokens_[ratio.begin] != "0", .onVector = tokens_[ratio.end - 1] != "0"}};
        }
        return markers;
    }

    void ReadTaskType(Kind& kind, TokenIndex statement)
    {
        const TokenRange argument = tokens_.Inside(statement + 1);
        const Token& type = tokens_[argument.end - 1];
        kind = {"::fractile::detail::KindOfTask(" + Spelling(argument) + ")",
                {.onCube = !type.IsOneOf({"KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0"}),
                 .onVector = !type.IsOneOf({"KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"})}};
        editor_.Erase({statement, argument.end + 1});
    }

    // Whether the user's code names L1 and not UB. Nothing if it names neither.
    std::optional<bool> NamesOnlyL1(TokenRange range) const
    {
        std::optional<bool> onlyL1;
        for (TokenIndex index = range.begin; index < range.end; ++index) {
            const Token& word = tokens_[index];
            if (!tokens_.IsUsers(index)) {
                continue;
            }
            const bool qualified = tokens_[index - 1] == "::";
            if (word == "__ubuf__" || (qualified && word.IsOneOf({"UB", "VECIN", "VECOUT", "VECCALC"}))) {
                return false;
            }
            if (word == "__cbuf__" || (qualified && word.IsOneOf({"L1", "A1", "B1", "C1"}))) {
                onlyL1 = true;
            }
        }
        return onlyL1;
    }

    void RewriteKernel(const MarkedFunction& kernel)
    {
        if (!kernel.isFunction) {
            return;
        }
        const std::string_view name = tokens_[kernel.name].text;
        if (!tokens_[kernel.specifiers.type].IsOneOf({"void", "auto"}) || kernel.declarator.pointers > 0) {
            throw SourceError(tokens_, kernel.marker,
                              fmt::format("the kernel '{}' returns a value; a __global__ function is void", name));
        }
        Markers markers = MarkersOf(kernel);
        if (!kernel.hasBody) {
            declared_[name] = markers;
            return;
        }
        body_ = tokens_.Inside(kernel.endOfHead);
        ReadBody(markers.kind, name);
        MakeBodyClosure(kernel, markers);

        const KernelsOfUnit& use = markers.kind.use;
        use_.onCube |= use.onCube;
        use_.onVector |= use.onVector;
        use_.allAreMarkedMixed &= use.onCube && use.onVector && !use.someAreUnmarked;
        use_.someAreUnmarked |= use.someAreUnmarked;
    }

    // Takes what the body says of the kind. Also spells out __func__, which in the closure would be "operator()".
    void ReadBody(Kind& kind, std::string_view name)
    {
        bool keyChoosesKind = false;
        for (TokenIndex index = body_.begin; index < body_.end; ++index) {
            if (tokens_[index] == "KERNEL_TASK_TYPE_DEFAULT" && tokens_[index + 1] == "(") {
                ReadTaskType(kind, index);
            } else if (tokens_[index] == "RestartsAs") { // of KERNEL_TASK_TYPE in a CPU debug build
                keyChoosesKind = true;
            } else if (tokens_[index].IsOneOf({"__func__", "__FUNCTION__"})) {
                editor_.Replace(index, fmt::format("\"{}\"", name));
            }
        }
        kind.use.onCube |= keyChoosesKind;
        kind.use.onVector |= keyChoosesKind;
        // A copy's buffers are run-time values, so the names in the source say which core a kernel of copies needs.
        if (kind.use.someAreUnmarked) {
            const std::optional<bool> inBody = NamesOnlyL1(body_);
            if (inBody ? *inBody : NamesOnlyL1({0, tokens_.Size()}).value_or(false)) {
                kind.expression = "::fractile::KernelKind::Cube";
            }
        }
    }

    void MakeBodyClosure(const MarkedFunction& kernel, const Markers& markers)
    {
        const Kind& kind = markers.kind;
        if (onlyKind_ || options_.makesPieces) {
            editor_.InsertBefore(kernel.marker, "__attribute__((used))"); // the launch may be in another object
        }
        if (onlyKind_ && !(onlyKind_ == CoreKind::Cube ? kind.use.onCube : kind.use.onVector)) {
            editor_.RemoveWithOuterPragmas(body_);
        }
        // Findings skip the library's lines, so a call without <<<...>>> is reported at the caller's.
        const SourceFile* prelude = tokens_.Prelude();
        const std::string inLibrary = prelude == nullptr ? "" : fmt::format("\n# 1 {}\n", prelude->quoted);
        editor_.InsertBefore(kernel.endOfHead,
                             "{ auto fractileBody = [=]() mutable { " + (onlyKind_ ? CaptureOfAll(kernel) : ""));
        editor_.InsertBefore(
            body_.end,
            fmt::format("}} }}; using FractileBody = decltype(fractileBody); "
                        "[[gnu::used]] static volatile ::fractile::detail::KernelRecord {0} = "
                        "{{{1}, {2}, sizeof(FractileBody), ::fractile::detail::RunCopy<FractileBody>}}; "
                        "{4}::fractile::detail::StageKernel(::fractile::kTarget.version, \"{3}\", {0}, fractileBody, "
                        "{5}, ({6}) == 1);",
                        kRecordName, kind.expression, kind.use.someAreUnmarked, tokens_[kernel.name].text, inLibrary,
                        options_.announcesAccesses, markers.schedulingMode));
    }

    // Names every parameter in order, so that the closures of both kinds of core have one layout.
    std::string CaptureOfAll(const MarkedFunction& kernel) const
    {
        std::vector<std::string> names;
        for (const TokenIndex name : ParameterNames(tokens_, kernel.parameters)) {
            if (name != kNoToken) {
                names.push_back(std::string(tokens_[name].text) + (tokens_[name - 1] == "..." ? "..." : ""));
            }
        }
        return fmt::format("::fractile::detail::Capture({});", fmt::join(names, ", "));
    }

    Editor& editor_;
    const Tokens& tokens_;
    std::optional<CoreKind> onlyKind_;
    const RewriteOptions& options_;
    std::map<std::string_view, Markers> declared_;
    TokenRange body_; // of the last kernel
    KernelsOfUnit use_;
};

} // namespace

KernelsOfUnit RewriteKernels(Editor& editor, const Tokens& tokens, std::optional<CoreKind> onlyKind,
                             const RewriteOptions& options)
{
    return KernelRewriter(editor, tokens, onlyKind, options).Run();
}

} // namespace fractile::driver
