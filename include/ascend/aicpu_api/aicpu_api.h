#pragma once

#error "AI CPU kernels are out of Fractile's scope; do that work in host code"
