#include "core/follow/guidance.hpp"

namespace tagalong {
namespace {

struct Wording {
  const char* name;
  const char* meaning;
};

constexpr Wording kReasons[] = {
    {"none", "all is well"},
    {"disengaged", "following is not engaged"},
    {"nobody", "nobody is in view"},
    {"unconfirmed", "the person is not confirmed yet"},
    {"someone_else", "the sighting is too far from the person to be them"},
    {"wild_sighting", "the sighting is not a number, or is impossibly placed"},
    {"stale_frames", "there is no frame from the last 0.45 s"},
    {"frozen_frames", "the camera repeats one picture"},
    {"wild_state", "the drone's state is not a number, or has jumped"},
    {"stale_state", "the drone's state is missing or over 0.45 s old"},
    {"clock", "time stands still, or a stamp lies in the future"},
    {"needs_position", "the mode or a limit needs the drone's position"},
    {"lost_too_long", "the person has been lost for too long"},
    {"low_battery", "the battery is low"},
    {"doubtful", "what is seen may not be a person"},
    {"looking", "it is turning toward where the person left"},
    {"too_close", "it is keeping its distance from somebody"},
    {"dodging", "it is getting out of somebody's way"},
    {"blind_limit", "it may go no further from ground that has been crossed"},
    {"fence", "it is at the fence"},
    {"floor", "it is at its least height"},
    {"ceiling", "it is at its greatest height"}};
static_assert(sizeof kReasons / sizeof kReasons[0] == static_cast<int>(Reason::kCeiling) + 1);

constexpr const char* kStates[] = {"searching", "tracking", "lost", "coasting"};
constexpr const char* kRequests[] = {"none", "land", "hand_back"};

}  // namespace

const char* name_of(FollowState state) { return kStates[static_cast<int>(state)]; }
const char* name_of(Request request) { return kRequests[static_cast<int>(request)]; }
const char* name_of(Reason reason) { return kReasons[static_cast<int>(reason)].name; }
const char* explain(Reason reason) { return kReasons[static_cast<int>(reason)].meaning; }

}  // namespace tagalong
