/* Firmware around an exported my_net.cpp, as a user would write it. It checks the export against
 * frames.h, in which export_test.cpp puts frames and the host's answers. 0 is success. */
#include <string.h>

#include "frames.h"
#include "my_net.h"

static uint8_t workspace[MY_NET_WORKSPACE_BYTES_8_CORES];

/* Leaves out one share when `*context`, which counts the layers down, reaches zero. */
static void run_shares(void* context, int count, void (*task)(void* job, int index), void* job) {
  const int faulty = (*(int*)context)-- == 0;
  for (int i = count - 1; i >= faulty; --i) task(job, i);
}

int check_export(void) {
  if (my_net_init(workspace, 100, NULL) == NULL || my_net_first_differing_layer() != 0) return 1;
  if (my_net_init(workspace, MY_NET_WORKSPACE_BYTES, NULL) != NULL) return 2;
  if (my_net_first_differing_layer() != -1) return 3;

  int layers_until_fault = 2;
  const my_net_parallel_for cores = {8, run_shares, &layers_until_fault};
  if (my_net_init(workspace, sizeof workspace, &cores) != NULL) return 4;
  if (my_net_first_differing_layer() != 2) return 5;
  if (my_net_first_differing_layer() != -1) return 6;

  for (size_t i = 0; i < sizeof answers / sizeof answers[0]; ++i) {
    float answer[5];
    answer[4] = my_net_run(frames[i], MY_NET_WIDTH, answer);
    if (memcmp(answer, answers[i], sizeof answer) != 0) return 10 + (int)i;
  }
  return 0;
}
