// Decides which texts a source is rewritten into, and what is tried next if the compiler refuses them.
#include "tools/driver/unit.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "tools/driver/compile_halves.hpp"
#include "tools/driver/portable/check.hpp"
#include "tools/driver/rewrite/editor.hpp"

namespace fractile::driver {
namespace {

struct NeedsClang : std::exception {};

// One compiler's attempt at a source. Throws CompilerFailed if the compiler fails.
class Attempt {
public:
    Attempt(Compiler& compiler, UnitRequest request, PortabilityCheck* check = nullptr)
        : compiler_(compiler), request_(std::move(request)), check_(check)
    {
    }

    // The rewriter knows no types, so an unusual form may not compile with the checks of raw accesses, or in pieces.
    // Then the source is tried without them. A right program thus still builds, and a wrong one's errors show its own
    // text.
    Rewritten Run()
    {
        const bool hasPieces = request_.reuse != nullptr && request_.reuse->KeepsPieces();
        const bool announces = request_.product != Product::Syntax;
        if (std::optional<Rewritten> unit = Try(announces, hasPieces)) {
            return std::move(*unit);
        }
        if (hasPieces) {
            request_.reuse->GiveUpPieces(); // for another compiler's attempt
        }
        if (cubeText_.empty() || (!hasAnnounced_ && !hasPieces)) {
            throw CompilerFailed();
        }
        const std::string firstError = FirstErrorLine(messages);
        std::optional<Rewritten> plain = Try(false, false);
        if (!plain) {
            throw CompilerFailed();
        }
        if (!hasAnnounced_) {
            return std::move(*plain);
        }
        if (std::optional<Rewritten> announced = hasPieces ? Try(true, false) : std::nullopt) {
            return std::move(*announced);
        }
        plain = hasPieces ? Try(false, false) : plain; // a compiler that fails removes its output
        messages += fmt::format("{}: note: accesses through raw pointers are not checked in '{}', since this "
                                "expression does not compile with their checks; split it into simpler ones\n",
                                firstError.substr(0, firstError.find(": ")), request_.source);
        return std::move(plain.value());
    }

    std::string messages;

private:
    std::optional<Rewritten> Try(bool announcesAccesses, bool makesPieces)
    try {
        messages = preprocessorMessages_;
        announcesAccesses_ = announcesAccesses;
        makesPieces_ = makesPieces;
        return Translate();
    } catch (const CompilerFailed&) {
        return {};
    }

    Rewritten Rewrite(std::string_view text, RewriteOptions options)
    {
        options.announcesAccesses = announcesAccesses_;
        options.makesPieces = makesPieces_;
        Rewritten unit = driver::Rewrite(text, options);
        hasAnnounced_ = hasAnnounced_ || unit.announcesAccesses;
        return unit;
    }

    // The host's code is compiled together with one kind of core's. If kernels run on both kinds and some token differs
    // between them, the vector cores get a second text.
    Rewritten Translate()
    {
        if (request_.product == Product::Dependencies) {
            const std::string rule = Preprocess(CoreKind::Cube);
            const std::string other = Preprocess(CoreKind::Vector);
            return {.text = rule == other ? rule : rule + other, .pieces = {}, .inputs = {}, .kernels = {}};
        }
        if (cubeText_.empty()) {
            PreprocessForEachKind();
            if (request_.reuse != nullptr && request_.reuse->FindProgram(compiler_, cubeText_ + vectorText_)) {
                return {.text = {}, .pieces = {}, .inputs = inputs_, .kernels = {}, .hasMain = true};
            }
        }
        RewriteOptions options = {.macrosChooseCode = !vectorText_.empty()};
        const std::string& text = options.macrosChooseCode ? vectorText_ : cubeText_;
        Rewritten cube = Rewrite(cubeText_, options);
        if (cube.specialisesInClass && compiler_.FallsBackToClang()) {
            throw NeedsClang();
        }
        if (cube.kindUse != KindUse::Constant) {
            return Produce(std::move(cube));
        }
        if (!options.macrosChooseCode && cube.kernels.onCube && cube.kernels.allAreMarkedMixed) {
            if (std::optional<Rewritten> shared = TryOneBody(text)) {
                return std::move(*shared);
            }
        }
        options.kind = CoreKind::Vector;
        options.keepsMain = !cube.kernels.onCube;
        Rewritten vector = Rewrite(text, options);
        if (!vector.kernels.onVector && !cube.kernels.onVector) {
            return Produce(std::move(cube));
        }
        return cube.kernels.onCube ? Produce(std::move(cube), std::move(vector)) : Produce(std::move(vector));
    }

    // A dependency file gets a second rule if the second kind of core reads other headers.
    std::string Preprocess(CoreKind kind)
    {
        Words words = ForPreprocessing(request_.architecture, kind, request_.flags);
        Append(words, request_.dependencyFlags);
        Append(words, {"-x", "c++", request_.source});
        const auto option = std::ranges::find(words, "-MF");
        const Path rules = option == words.end() ? "" : option[1];
        const std::string first = kind == CoreKind::Cube ? "" : ReadIfPresent(rules).value_or("");
        std::string text = Redefine(TakeOutput(compiler_.Call(words), messages), request_.redefinitions);
        if (!first.empty() && first != ReadFile(rules)) {
            WriteFile(rules, first + ReadFile(rules));
        }
        return check_ == nullptr ? text : check_->Mark(text);
    }

    void PreprocessForEachKind()
    {
        std::string cube = Preprocess(CoreKind::Cube);
        inputs_ = FilesReadFor(cube);
        if (std::string vector = MayUseKindMacros() ? Preprocess(CoreKind::Vector) : ""; vector != cube) {
            std::ranges::move(FilesReadFor(vector), std::back_inserter(inputs_));
            vectorText_ = std::move(vector);
        }
        cubeText_ = std::move(cube);
        preprocessorMessages_ = messages;
    }

    bool MayUseKindMacros() const
    {
        const auto mentions = [](std::string_view text) { return text.find("__DAV_") != std::string_view::npos; };
        return std::ranges::any_of(request_.flags, mentions) || std::ranges::any_of(compiler_.Command(), mentions) ||
               std::ranges::any_of(
                   inputs_, [&](const InputFile& input) { return mentions(ReadIfPresent(input.path).value_or("")); });
    }

    // Most mixed kernels only branch on the kind of core. If all their branches compile together, one body that asks
    // as it runs does what two would.
    std::optional<Rewritten> TryOneBody(const std::string& text)
    {
        const std::string earlier = messages;
        try {
            Rewritten shared = Rewrite(text, {.asksAtRunTime = true});
            if (shared.kindUse == KindUse::AtRunTime && request_.product != Product::Rewritten) {
                return Produce(std::move(shared));
            }
        } catch (const CompilerFailed&) {
            messages = earlier;
        }
        return {};
    }

    // The half with the host's code comes first.
    Rewritten Produce(Rewritten host, std::optional<Rewritten> other = {})
    {
        std::vector<Rewritten> halves;
        halves.push_back(std::move(host));
        if (other) {
            halves.push_back(std::move(*other));
        }
        if (request_.product == Product::Rewritten) {
            halves.front().text += halves.size() > 1 ? halves.back().text : "";
        } else {
            CompileHalves(compiler_, request_, halves, makesPieces_, messages);
        }
        halves.front().inputs = inputs_;
        return std::move(halves.front());
    }

    Compiler& compiler_;
    UnitRequest request_;
    PortabilityCheck* check_;
    std::string cubeText_;
    std::string vectorText_; // empty unless it differs
    std::vector<InputFile> inputs_;
    std::string preprocessorMessages_;
    bool announcesAccesses_ = false;
    bool makesPieces_ = false;
    bool hasAnnounced_ = false; // some try has found raw accesses
};

bool Fails(Attempt& attempt)
try {
    attempt.Run();
    return false;
} catch (const CompilerFailed&) {
    return true;
}

// Empty if that compiler is absent, or refuses the source too.
std::optional<Rewritten> TryWith(const std::string& name, const UnitRequest& request, bool printsMessages)
try {
    if (!FindProgram(name)) {
        return {};
    }
    Compiler compiler(name);
    Attempt attempt(compiler, request);
    Rewritten unit = attempt.Run();
    std::cerr << (printsMessages ? attempt.messages : "");
    return unit;
} catch (const CompilerFailed&) {
    return {};
}

UnitRequest ForSyntaxOnly(const UnitRequest& request)
{
    return {.source = request.source,
            .architecture = request.architecture,
            .flags = request.flags,
            .product = Product::Syntax,
            .output = "-",
            .scratch = request.scratch};
}

// After the errors of another compiler.
void AdviseClang(Compiler& compiler, const UnitRequest& request)
{
    if (compiler.IsClang()) {
        return;
    }
    if (!FindProgram("clang++")) {
        std::cerr << request.source
                  << ": note: if the vendor's compiler accepts this source, it needs clang; install it\n";
    } else if (!compiler.FallsBackToClang() && TryWith("clang++", ForSyntaxOnly(request), false)) {
        std::cerr << request.source
                  << ": note: this source needs clang, as the vendor's compiler is one; set CXX=clang++\n";
    }
}

} // namespace

Rewritten CompileUnit(Compiler& compiler, const UnitRequest& request)
try {
    Attempt attempt(compiler, request);
    try {
        Rewritten unit = attempt.Run();
        std::cerr << attempt.messages;
        return unit;
    } catch (const NeedsClang&) {
        Compiler clang("clang++");
        return CompileUnit(clang, request);
    } catch (const CompilerFailed&) {
        if (compiler.FallsBackToClang()) {
            if (std::optional<Rewritten> unit = TryWith("clang++", request, true)) {
                return std::move(*unit);
            }
        } else if (compiler.IsClang() && !compiler.IsUsersChoice()) {
            if (std::optional<Rewritten> unit = TryWith("g++", request, true)) {
                std::cerr << request.source
                          << ": note: g++ compiled this, since clang refuses it; the vendor's compiler is a clang, so "
                             "see why with CXX=clang++\n";
                return std::move(*unit);
            }
        }
    }
    std::cerr << attempt.messages;
    AdviseClang(compiler, request);
    throw CompileError();
} catch (const SourceError& error) {
    std::cerr << error.what() << '\n';
    throw CompileError();
}

// No other compiler is tried here, since what clang refuses is not portable.
void RequirePortable(Compiler& compiler, const UnitRequest& request)
try {
    UnitRequest parse = ForSyntaxOnly(request);
    Attempt plain(compiler, parse);
    parse.flags = PortabilityCheck::FlagsFrom(request.flags);
    PortabilityCheck check(compiler, request.architecture);
    Attempt marked(compiler, parse, &check);
    try {
        marked.Run();
    } catch (const CompilerFailed&) {
        std::cerr << (Fails(plain) ? plain : marked).messages;
        throw CompileError();
    }
    if (const std::vector<std::string> errors = check.Errors(marked.messages); !errors.empty()) {
        fmt::print(stderr, "{}\n", fmt::join(errors, "\n"));
        throw CompileError();
    }
} catch (const NeedsClang&) {
    Compiler clang("clang++");
    RequirePortable(clang, request);
} catch (const SourceError& error) {
    std::cerr << error.what() << '\n';
    throw CompileError();
}

} // namespace fractile::driver
