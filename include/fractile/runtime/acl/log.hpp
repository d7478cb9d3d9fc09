// Log lines of host code. They go to standard error, from the level in ASCEND_GLOBAL_LOG_LEVEL on (default 3).
#pragma once

#include <cstdint>

enum aclLogLevel { ACL_DEBUG, ACL_INFO, ACL_WARNING, ACL_ERROR };

extern "C" {

// 1 if lines of that level are printed, whatever the module.
int32_t CheckLogLevel(int32_t module, int32_t level);

[[gnu::format(__printf__, 5, 6)]] void aclAppLog(aclLogLevel level, const char* function, const char* file,
                                                 uint32_t line, const char* format, ...);

} // extern "C"

#define ACL_APP_LOG(level, ...) aclAppLog(level, __FUNCTION__, __FILE__, __LINE__, __VA_ARGS__)

#define ASC_CPU_LOG_DEBUG(...) ACL_APP_LOG(ACL_DEBUG, __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) ACL_APP_LOG(ACL_INFO, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) ACL_APP_LOG(ACL_WARNING, __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) ACL_APP_LOG(ACL_ERROR, __VA_ARGS__)
