// Two halves are compiled at the same time, and their objects are then edited and joined.
#include "tools/driver/compile_halves.hpp"

#include <future>
#include <iostream>

#include <fmt/format.h>

#include "tools/driver/objects/earlier_kernels.hpp"
#include "tools/driver/objects/halves.hpp"
#include "tools/driver/objects/kernel_records.hpp"

namespace fractile::driver {
namespace {

class HalvesCompiler {
public:
    HalvesCompiler(Compiler& compiler, const UnitRequest& request, const std::vector<Rewritten>& halves,
                   bool usesPieces, std::string& messages)
        : compiler_(compiler), request_(request), halves_(halves), host_(halves.front()), usesPieces_(usesPieces),
          messages_(messages)
    {
    }

    void Run()
    {
        if (request_.product == Product::Assembly && (HasVectorHalf() || host_.kernels.someAreUnmarked)) {
            throw std::invalid_argument("-S: the kernels of '" + request_.source +
                                        "' are finished in the object file; use -c, and disassemble that");
        }
        if (CachesKernels() && CompileHostAlone()) {
            return;
        }
        const bool editsObjects = NeedsEditing() && request_.product == Product::Object;
        std::vector<std::future<Outcome>> calls;
        for (size_t half = 0; half < halves_.size(); ++half) {
            const Path output = editsObjects || half > 0 ? UneditedObject(half) : request_.output;
            calls.push_back(std::async(std::launch::async, &HalvesCompiler::CompileHalf, this, half, output));
        }
        for (std::future<Outcome>& call : calls) {
            std::cout << TakeOutput(call.get(), messages_);
        }
        if (editsObjects) {
            EditAndJoin();
        }
        if (CachesKernels()) {
            request_.reuse->KeepKernels(compiler_, halves_, request_.output);
        }
    }

private:
    bool HasVectorHalf() const { return halves_.size() > 1; }
    bool NeedsEditing() const { return host_.kernels.someAreUnmarked || host_.kindUse != KindUse::None; }
    bool RecordsCoverage() const
    {
        return HasOneOf(request_.flags, {"--coverage", "-fprofile-arcs", "-ftest-coverage"});
    }

    // Not for a debugger or for gcov, which would find the host's earlier code in that object too.
    bool CachesKernels() const
    {
        return host_.hasMain && !host_.pieces.kernelNames.empty() && !HasOneOf(request_.flags, {"-g"}) &&
               !RecordsCoverage();
    }

    Words Flags() const
    {
        Words flags = request_.flags;
        flags.emplace_back(request_.product == Product::Object     ? "-c"
                           : request_.product == Product::Assembly ? "-S"
                                                                   : "-fsyntax-only");
        if (NeedsEditing() || CachesKernels()) {
            flags.emplace_back("-fno-lto");
        }
        if (HasVectorHalf() || host_.kernels.someAreUnmarked || CachesKernels()) {
            Append(flags, {"-ffunction-sections", "-fdata-sections"});
        }
        if (HasVectorHalf()) {
            Append(flags, {"-Wno-unused", "-Wno-unused-parameter"}); // the other kind of core may use it
        }
        return flags;
    }

    Outcome CompileHalf(size_t half, const Path& output) const
    {
        Words words = Flags();
        if (half > 0) {
            words.emplace_back("-Wno-return-type"); // of main, under another name
        }
        if (usesPieces_) {
            return request_.reuse->Compile(compiler_, words, halves_[half].pieces.whole, ScratchFile(half, ""), output);
        }
        const Path text = ScratchFile(half, ".ii");
        WriteFile(text, halves_[half].text);
        Append(words, {text, "-o", output});
        return compiler_.Call(words);
    }

    // False unless an earlier build has all the kernels that the host's code now launches.
    bool CompileHostAlone()
    {
        const std::optional<Program> kept = request_.reuse->FindKernels(compiler_, halves_);
        if (!kept) {
            return false;
        }
        Words flags = Flags();
        Append(flags, {"-Wno-unused", "-Wno-unneeded-internal-declaration"});
        const Outcome outcome =
            request_.reuse->Compile(compiler_, flags, host_.pieces.host, ScratchFile(0, ""), request_.output);
        ObjectFile earlier(kept->path);
        if (outcome.status != 0 || !ExportOnlyKernels(earlier, ObjectFile(request_.output), host_.pieces.kernelNames)) {
            return false;
        }
        TakeOutput(outcome, messages_);
        earlier.Save(request_.scratch / kEarlierKernels);
        return true;
    }

    void EditAndJoin()
    {
        // Debuggers read digits after a dot as the mark of a function's clone.
        const std::string suffix = fmt::format(".{}", std::stoull(DigestOf(host_.text), nullptr, 16));
        ObjectFile first = TakeObject(0);
        if (!HasVectorHalf()) {
            InferKinds(first, first);
            if (host_.kindUse != KindUse::None) {
                BindToOwnCode(first, ".own" + suffix);
            }
            first.Save(request_.output);
            return;
        }
        ObjectFile second = TakeObject(1);
        InferKinds(first, second);
        PairHalves(first, second, suffix);
        first.Save(ScratchFile(0, ".o"));
        second.Save(ScratchFile(1, ".o"));
        TakeOutput(compiler_.Call({"-r", "-nostdlib", "-Wl,--build-id=none", ScratchFile(0, ".o"), ScratchFile(1, ".o"),
                                   "-o", request_.output}),
                   messages_);
    }

    // gcov's files are named after the object that the compiler writes, so for gcov it lies beside the output.
    Path UneditedObject(size_t half) const
    {
        return RecordsCoverage() && request_.product == Product::Object
                   ? Path(request_.output).replace_extension(half == 0 ? ".half" : ".vector.half")
                   : ScratchFile(half, ".o");
    }

    ObjectFile TakeObject(size_t half) const
    {
        ObjectFile object(UneditedObject(half));
        std::filesystem::remove(UneditedObject(half));
        return object;
    }

    Path ScratchFile(size_t half, const char* extension) const
    {
        return request_.scratch / (std::to_string(half) + extension);
    }

    Compiler& compiler_;
    const UnitRequest& request_;
    const std::vector<Rewritten>& halves_;
    const Rewritten& host_;
    bool usesPieces_;
    std::string& messages_;
};

} // namespace

void CompileHalves(Compiler& compiler, const UnitRequest& request, const std::vector<Rewritten>& halves,
                   bool usesPieces, std::string& messages)
{
    HalvesCompiler(compiler, request, halves, usesPieces, messages).Run();
}

} // namespace fractile::driver
