// Compiles a kernel as the program runs, and launches it by its handle. Any C++ compiler can build this file.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <acl/acl_rt_compile.h>

namespace {

constexpr const char* kSource = R"(
template <int kFactor>
__global__ __vector__ void Scale(__gm__ int32_t* result, int32_t value)
{
    *result = kFactor * value;
}
)";

void Check(aclError error)
{
    if (error != ACL_SUCCESS) {
        std::printf("FAIL: a call returned %d\n", error);
        std::exit(1);
    }
}

} // namespace

int main()
{
    Check(aclInit(nullptr));
    Check(aclrtSetDevice(0));
    void* result = nullptr;
    Check(aclrtMalloc(&result, sizeof(int32_t), ACL_MEM_MALLOC_HUGE_FIRST));

    // [compile]
    aclrtcProg program = nullptr;
    const char* options[] = {"--npu-arch=dav-2201"};
    Check(aclrtcCreateProg(&program, kSource, "scale.asc", 0, nullptr, nullptr));
    Check(aclrtcAddNameExpr(program, "Scale<6>"));
    Check(aclrtcCompileProg(program, 1, options));

    size_t bytes = 0;
    const char* name = nullptr;
    Check(aclrtcGetBinDataSize(program, &bytes));
    std::vector<char> data(bytes);
    Check(aclrtcGetBinData(program, data.data()));
    Check(aclrtcGetLoweredName(program, "Scale<6>", &name));

    aclrtBinHandle binary = nullptr;
    aclrtFuncHandle function = nullptr;
    Check(aclrtBinaryLoadFromData(data.data(), bytes, nullptr, &binary));
    Check(aclrtBinaryGetFunction(binary, name, &function));
    int32_t value = 7;
    void* arguments[] = {&result, &value};
    Check(aclrtLaunchKernelWithArgsArray(function, 1, nullptr, nullptr, arguments));
    // [/compile]

    Check(aclrtSynchronizeStream(nullptr));
    Check(aclrtMemcpy(&value, sizeof value, result, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST));
    Check(aclrtBinaryUnLoad(binary));
    Check(aclrtcDestroyProg(&program));
    Check(aclrtFree(result));
    Check(aclrtResetDevice(0));
    Check(aclFinalize());
    std::puts(value == 42 ? "PASS" : "FAIL");
    return value == 42 ? 0 : 1;
}
