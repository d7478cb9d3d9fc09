#pragma once

#error "SIMT kernels are out of Fractile's scope; it runs cube and SIMD vector kernels"
