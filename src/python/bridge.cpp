// The C functions that _bridge.py calls through ctypes, so that one build serves every version of Python.
//
// Each returns null if it has nothing to say, and otherwise JSON, which lasts until this thread's next call: either
// {"value": ...} or {"raises": the name of an exception, "message": ...}.
#include <dlfcn.h>

#include <cmath>

#include <nlohmann/json.hpp>

#include <fractile/numeric/codec.hpp>
#include <fractile/runtime/module.hpp>
#include <fractile/tiling/cube_tiling.hpp>

#include "device/report/format.hpp"
#include "python/launcher.hpp"
#include "tools/layout/calculator.hpp"

namespace fractile::python {
namespace {

using Json = nlohmann::json;

template <class Work>
const char* Answer(Work work)
{
    Json answer;
    const auto raise = [&](const char* name, const char* message) {
        answer = {{"raises", name}, {"message", message}};
    };
    try {
        Json value = work();
        if (value.is_null()) {
            return nullptr;
        }
        answer["value"] = std::move(value);
    } catch (const LayoutError& error) {
        raise("LayoutError", error.what());
    } catch (const std::invalid_argument& error) {
        raise("ValueError", error.what());
    } catch (const std::bad_alloc&) {
        raise("MemoryError", "there is not enough memory for the launch");
    } catch (const std::exception& error) {
        raise("RuntimeError", error.what());
    } catch (...) {
        raise("RuntimeError", "the kernel threw something that is no std::exception");
    }
    thread_local std::string text;
    text = answer.dump(-1, ' ', false, Json::error_handler_t::replace);
    return text.c_str();
}

Json JsonOf(const detail::ModuleKernel& kernel)
{
    Json parameters = Json::array();
    for (const detail::ParameterType& parameter : std::span(kernel.parameters, kernel.count)) {
        parameters.push_back({{"signature", parameter.signature},
                              {"number", parameter.type == DataType::Other ? "" : NameOf(parameter.type)},
                              {"code", static_cast<int>(parameter.type)},
                              {"bytes", parameter.bytes},
                              {"is_pointer", parameter.isPointer}});
    }
    return {{"name", kernel.name},
            {"parameter_names", kernel.parameterNames},
            {"address", reinterpret_cast<uintptr_t>(kernel.address)},
            {"parameters", parameters}};
}

Json JsonOf(const Finding& finding)
{
    Json notes = Json::array();
    for (const Note& note : finding.notes) {
        notes.push_back({{"file", note.where.file}, {"line", note.where.line}, {"message", note.text}});
    }
    return {{"kind", NameOf(finding.kind)},
            {"level", NameOf(finding.severity)},
            {"file", finding.where.file},
            {"line", finding.where.line},
            {"message", finding.text},
            {"count", finding.count},
            {"notes", notes},
            {"report", ToText(finding)}};
}

Json JsonOf(const LaunchEstimate& launch)
{
    Json shares = Json::array();
    for (const PipeShare& pipe : launch.pipes) {
        shares.push_back(Json::array({pipe.name, pipe.share}));
    }
    return {{"microseconds", launch.microseconds},
            {"shares", shares},
            {"bottleneck", launch.bottleneck},
            {"report", launch.profile}};
}

template <class Value>
Json ListOf(const std::vector<Value>& values)
{
    Json list = Json::array();
    for (const Value& value : values) {
        list.push_back(JsonOf(value));
    }
    return list;
}

Json JsonOf(const std::optional<Launcher::Outcome>& outcome)
{
    if (!outcome) {
        return false;
    }
    const auto& [findings, changed] = *outcome;
    if (findings.empty() && !changed) {
        return nullptr;
    }
    return {{"findings", ListOf(findings)}, {"changed_read_only", changed ? Json(*changed) : Json()}};
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

// The kernels of a library from `fractile module`, last first. It stays loaded, since the device remembers its lines.
const char* fractile_open_module(const char* path)
{
    return Answer([&] {
        void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (library == nullptr) {
            throw std::runtime_error(dlerror());
        }
        const auto* const* head = static_cast<const detail::ModuleKernel**>(dlsym(library, "fractileModuleKernels"));
        Json kernels = Json::array();
        for (const auto* kernel = head != nullptr ? *head : nullptr; kernel != nullptr; kernel = kernel->next) {
            kernels.push_back(JsonOf(*kernel));
        }
        return kernels;
    });
}

// The variables that name outputs are for programs. With a `trace`, which must outlive it, the device profiles.
const char* fractile_create_device(uint32_t architecture, bool checks, bool trapsNan, const char* trace)
{
    return Answer([&] {
        Options options = OptionsFromEnvironment();
        options.check = options.check && checks;
        options.trapNan = options.trapNan || trapsNan;
        options.profile = trace != nullptr;
        options.timingOnly = false;
        options.reportFile = nullptr;
        options.traceFile = trace;
        return Json(reinterpret_cast<uintptr_t>(new Launcher(architecture, options)));
    });
}

const char* fractile_destroy_device(Launcher* launcher)
{
    delete launcher;
    return nullptr;
}

// Waits a while. Nothing if the launch has ended and all is well; false if it has not ended, and needs fractile_await.
const char* fractile_launch(Launcher* launcher, void* kernel, uint32_t blocks, const Argument* arguments, size_t count,
                            const char* values)
{
    return Answer([&] {
        launcher->Start(kernel, blocks, {arguments, count}, values);
        return JsonOf(launcher->Await());
    });
}

const char* fractile_await(Launcher* launcher)
{
    return Answer([&] { return JsonOf(launcher->Await()); });
}

const char* fractile_halt(Launcher* launcher)
{
    return Answer([&] { return ListOf(launcher->Halt()); });
}

// Also writes the trace, if a launch has run to its end.
const char* fractile_finish_profile(Launcher* launcher)
{
    return Answer([&] {
        const std::vector<LaunchEstimate> launches = launcher->Target().Launches();
        if (!launches.empty()) {
            launcher->Target().WriteFiles();
        }
        return ListOf(launches);
    });
}

// The bits of `value` in a floating-point type of 8 or 16 bits; nothing if it is finite and overflows.
const char* fractile_encode(int code, double value)
{
    return Answer([&] {
        const auto type = static_cast<DataType>(code);
        const uint32_t bits = Encode(type, value);
        return std::isfinite(value) && !std::isfinite(Decode(type, bits)) ? Json() : Json(bits);
    });
}

// The fields of TCubeTiling, in order.
const char* fractile_tiling_fields()
{
    return Answer([] {
        Json names = Json::array();
        for (const NamedTilingField& field : kTilingFields) {
            names.push_back(field.name);
        }
        return names;
    });
}

// The layout as the calculator prints it.
const char* fractile_read_layout(const char* text)
{
    return Answer([&] { return Json(layout::TextOf(layout::ReadLayout("Layout", text))); });
}

const char* fractile_calculate(const char* operation, const char* const* operands, size_t count)
{
    return Answer(
        [&] { return Json(layout::Calculate(operation, std::vector<std::string>(operands, operands + count))); });
}
}
#pragma GCC visibility pop

} // namespace fractile::python
