/* Prints a command for each 128x96 grey frame on standard input, at 30 frames/s:
 *   ffmpeg -i clip.mp4 -s 128x96 -r 30 -pix_fmt gray -f rawvideo - | ./follow_c */
#include <stdio.h>
#include <stdlib.h>
#include <tagalong.h>

int main(void) {
  static uint8_t pixels[96 * 128];
  const tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 57.4F);
  const size_t bytes = tagalong_workspace_bytes(&config);
  void* workspace = malloc(bytes); /* firmware would use a static array */
  tagalong_follower* follower;
  const char* refusal = tagalong_create(&config, workspace, bytes, &follower);
  if (refusal != NULL) {
    fprintf(stderr, "%s\n", refusal);
    return 1;
  }

  tagalong_frame frame = {pixels, 128, TAGALONG_GREY, 0};
  for (; fread(pixels, sizeof pixels, 1, stdin) == 1; frame.time_us += 33333) {
    tagalong_result result;
    tagalong_step(follower, &frame, &result);
    printf("forward %.2f m/s, turn left %.2f rad/s\n", result.forward, result.yaw_rate);
  }
  free(workspace);
  return 0;
}
