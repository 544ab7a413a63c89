#pragma once

// A kernel's header states its signature once and declares it in two namespaces. `plain` is the
// definition (NAME_plain.cpp). `tuned` is NAME_dsp.cpp on Cortex-M and NAME_highway.cpp on x86 and
// Arm Linux; integer forms match the definition byte for byte. Algorithms call `fast`.
namespace tagalong::kernels {

namespace plain {}
namespace tuned {}

#ifdef TAGALONG_TUNED_KERNELS
namespace fast = tuned;
#else
namespace fast = plain;
#endif

}  // namespace tagalong::kernels
