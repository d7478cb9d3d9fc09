// Compiling kernels as the program runs. Each compilation is one run of `fractile c++ --binary`.
#pragma once

#include <cstddef>

#include <fractile/runtime/acl/errors.hpp>

using aclrtcProg = void*;

extern "C" {

aclError aclrtcCreateProg(aclrtcProg* program, const char* source, const char* name, int headerCount,
                          const char** headers, const char** headerNames);
aclError aclrtcDestroyProg(aclrtcProg* program);

// An instance of a kernel template, such as "Add<float>", must be named before the compilation.
aclError aclrtcAddNameExpr(aclrtcProg program, const char* expression);
aclError aclrtcCompileProg(aclrtcProg program, int optionCount, const char** options);
aclError aclrtcGetLoweredName(aclrtcProg program, const char* expression, const char** name);

aclError aclrtcGetBinDataSize(aclrtcProg program, size_t* bytes);
aclError aclrtcGetBinData(aclrtcProg program, char* data);

// The size counts the final zero.
aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t* bytes);
aclError aclrtcGetCompileLog(aclrtcProg program, char* log);

} // extern "C"
