# Our side of an AI-deck build, for the GAP SDK's rules. docs/onboard.md has the command.
#   TAGALONG_CORE  where the core is installed, built for the GAP8
#   CPX            lib/cpx of Bitcraze's aideck-gap8-examples
io = uart
PMSIS_OS = freertos

APP = tagalong
APP_SRCS += app.c $(CPX)/src/com.c $(CPX)/src/cpx.c
APP_INC += $(CPX)/inc $(TAGALONG_CORE)/include
APP_CFLAGS += -O2 -DconfigUSE_TIMERS=1 -DINCLUDE_xTimerPendFunctionCall=1
APP_LDFLAGS += -L$(TAGALONG_CORE)/lib -ltagalong_core -lm -lc
