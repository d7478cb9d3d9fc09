#pragma once

#include <aicpu_api/aicpu_api.h>
