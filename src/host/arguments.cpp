// The host calls that describe a kernel's parameters, and put a list of arguments together.
#include "host/arguments.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include <fractile/numeric/integer.hpp>

namespace fractile::host {
namespace {

constexpr size_t kMostArguments = 128;

aclError Append(Call& call, aclrtArgsHandle handle, Arguments::Argument argument, aclrtParamHandle* parameter)
{
    Arguments* arguments = call.IsNotNull(parameter, "result") ? ArgumentsOf(call, handle) : nullptr;
    if (arguments == nullptr) {
        return call.error;
    }
    if (arguments->list.size() == kMostArguments) {
        return call.Refuse("got a list that has {} arguments, the most that it can", kMostArguments);
    }
    arguments->isFinal = false;
    return call.Return(parameter, arguments->list.emplace_back(std::move(argument)).handle);
}

// For a change, after which the list must be finalised again.
Arguments::Argument* ArgumentOf(Call& call, aclrtArgsHandle handle, aclrtParamHandle parameter, bool isPlaceholder)
{
    Arguments* arguments = ArgumentsOf(call, handle);
    if (arguments == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(arguments->list, parameter, &Arguments::Argument::handle);
    if (found == arguments->list.end() || found->isPlaceholder != isPlaceholder) {
        call.Refuse("got a parameter that {} did not add to this list",
                    isPlaceholder ? "aclrtKernelArgsAppendPlaceHolder" : "aclrtKernelArgsAppend");
        return nullptr;
    }
    arguments->isFinal = false;
    return &*found;
}

} // namespace

Function* FunctionOf(Call& call, const void* handle)
{
    return call.Find(call.host.functions, handle, "a function", "aclrtBinaryGetFunction");
}

Arguments* ArgumentsOf(Call& call, aclrtArgsHandle handle)
{
    return call.Find(call.host.arguments, handle, "a list of arguments", "aclrtKernelArgsInit");
}

std::vector<size_t> OffsetsOf(const detail::KernelEntry& entry)
{
    std::vector<size_t> offsets = {0};
    for (const auto& [bytes, alignment] : std::span(entry.parameters, entry.count)) {
        offsets.back() = RoundUp(offsets.back(), alignment);
        offsets.push_back(offsets.back() + bytes);
    }
    return offsets;
}

} // namespace fractile::host

using namespace fractile::host;

aclError aclrtFunctionGetBinary(aclrtFuncHandle function, aclrtBinHandle* binary)
{
    Call call("aclrtFunctionGetBinary");
    const Function* found = FunctionOf(call, function);
    if (found != nullptr && found->binary == nullptr) {
        return call.Refuse("got a kernel of the program itself, which has no binary of its own");
    }
    return found == nullptr ? call.error : call.Return(binary, found->binary);
}

aclError aclrtGetFunctionName(aclrtFuncHandle function, uint32_t capacity, char* name)
{
    Call call("aclrtGetFunctionName");
    const Function* found = call.IsNotNull(name, "result") ? FunctionOf(call, function) : nullptr;
    if (found != nullptr && found->name.size() >= capacity) {
        return call.Refuse("got room for {} bytes; the name needs {}", capacity, found->name.size() + 1);
    }
    if (found != nullptr) {
        std::memcpy(name, found->name.c_str(), found->name.size() + 1);
    }
    return call.error;
}

aclError aclrtFunctionGetParamCount(const void* function, size_t* count)
{
    Call call("aclrtFunctionGetParamCount");
    const Function* found = FunctionOf(call, function);
    return found == nullptr ? call.error : call.Return(count, found->entry.count);
}

aclError aclrtFunctionGetParamInfo(const void* function, size_t index, size_t* offset, size_t* bytes)
{
    Call call("aclrtFunctionGetParamInfo");
    const Function* found = FunctionOf(call, function);
    if (found == nullptr) {
        return call.error;
    }
    if (index >= found->entry.count) {
        return call.Refuse("got the index {}; the kernel has {} parameters", index, found->entry.count);
    }
    call.Return(offset, OffsetsOf(found->entry)[index]);
    return call.Return(bytes, found->entry.parameters[index].bytes);
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* arguments)
{
    Call call("aclrtKernelArgsInit");
    if (FunctionOf(call, function) != nullptr && call.IsNotNull(arguments, "result")) {
        *arguments = call.host.arguments.Create({.function = function}).handle;
    }
    return call.error;
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void* value, size_t bytes, aclrtParamHandle* parameter)
{
    Call call("aclrtKernelArgsAppend");
    const auto* first = static_cast<uint8_t*>(value);
    return call.IsNotNull(value, "value")
               ? Append(call, arguments, {NewHandle(), false, {first, first + bytes}}, parameter)
               : call.error;
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle arguments, aclrtParamHandle* parameter)
{
    Call call("aclrtKernelArgsAppendPlaceHolder");
    return Append(call, arguments, {NewHandle(), true, {}}, parameter);
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle arguments, aclrtParamHandle parameter, size_t bytes,
                                             void** buffer)
{
    Call call("aclrtKernelArgsGetPlaceHolderBuffer");
    if (bytes == 0 || bytes > UINT32_MAX) {
        return call.Refuse("got a size of {}; it must be in 1..{}", bytes, UINT32_MAX);
    }
    Arguments::Argument* argument = ArgumentOf(call, arguments, parameter, true);
    if (argument == nullptr) {
        return call.error;
    }
    argument->bytes.resize(bytes);
    return call.Return(buffer, argument->bytes.data());
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle arguments, aclrtParamHandle parameter, void* value, size_t bytes)
{
    Call call("aclrtKernelArgsParaUpdate");
    Arguments::Argument* argument =
        call.IsNotNull(value, "value") ? ArgumentOf(call, arguments, parameter, false) : nullptr;
    if (argument != nullptr && bytes != argument->bytes.size()) {
        return call.Refuse("got {} bytes for an argument that has {}", bytes, argument->bytes.size());
    }
    if (argument != nullptr) {
        std::copy_n(static_cast<uint8_t*>(value), bytes, argument->bytes.begin());
    }
    return call.error;
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments)
{
    Call call("aclrtKernelArgsFinalize");
    if (Arguments* found = ArgumentsOf(call, arguments)) {
        found->isFinal = true;
    }
    return call.error;
}
