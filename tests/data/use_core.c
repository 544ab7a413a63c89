/* The C interface as firmware uses it. It exits with 0 if a blank frame gives a hover. */
#include <tagalong.h>

static uint8_t workspace[24 * 1024];
static uint8_t pixels[96][128];

int main(void) {
  const tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 57.4F);
  const tagalong_frame frame = {&pixels[0][0], 128, TAGALONG_GREY, 0};
  tagalong_follower* follower = NULL;
  tagalong_result result;
  if (tagalong_create(&config, workspace, sizeof workspace, &follower) != NULL) return 1;
  if (tagalong_step(follower, &frame, &result) != NULL) return 2;
  return result.state == TAGALONG_SEARCHING && result.forward == 0 ? 0 : 3;
}
