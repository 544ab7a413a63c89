#pragma once

#include <gtest/gtest.h>

#if __has_include(<hwy/targets.h>) && defined(TAGALONG_TUNED_KERNELS) && defined(__x86_64__)
#include <hwy/targets.h>
#define TAGALONG_SEVERAL_FORMS
#endif

namespace tagalong::test {

// Runs `check` once for each instruction set that kernels::fast can use on this processor.
template <class Check>
void for_each_form(Check check) {
#ifdef TAGALONG_SEVERAL_FORMS
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
#else
  check();
#endif
}

}  // namespace tagalong::test
