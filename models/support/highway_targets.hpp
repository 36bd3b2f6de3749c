#pragma once

// Highway compiles a file that starts with this once for each instruction set, and picks one when
// the program runs. Sets without a fused multiply-add gain little, and those without a fixed width
// add nothing.
#ifndef WSESIM_UNUSED_TARGETS
#define WSESIM_UNUSED_TARGETS 0
#endif
#define HWY_DISABLED_TARGETS                                                              \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | \
   WSESIM_UNUSED_TARGETS)
