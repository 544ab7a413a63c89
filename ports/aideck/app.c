/* The eye, on the AI-deck's GAP8: camera frames in, sightings out over CPX. */
#include <string.h>
#include <tagalong_onboard.h>

#include "bsp/bsp.h"
#include "bsp/camera/himax.h"
#include "cpx.h"
#include "pmsis.h"

#ifndef TAGALONG_PERCEIVER
#define TAGALONG_PERCEIVER tagalong_person
#endif

enum { WIDTH = 324, HEIGHT = 244, ORIENTATION_REGISTER = 0x0101, STACK_WORDS = 4096 };
#define DEGREES_ACROSS 83.3f /* a focal length of 182 px */
#define READ_OUT_US 8000     /* from the middle of the picture to its end */

static struct pi_device camera;
static SemaphoreHandle_t captured;
static QueueHandle_t beacons;

typedef struct {
  tagalong_packet packet;
  uint32_t time_us;
} Beacon;

/* It stays silent, so the helm never starts. */
static void fail(const char* reason) {
  cpxPrintToConsole(LOG_TO_CRTP, "tagalong: %s\n", reason);
  vTaskSuspend(NULL);
}

static void open_camera(void) {
  struct pi_himax_conf settings;
  pi_himax_conf_init(&settings);
  settings.format = PI_CAMERA_QVGA;
  pi_open_from_conf(&camera, &settings);
  if (pi_camera_open(&camera) != 0) fail("the camera does not open");

  /* The sensor is mounted upside down, and takes this setting only while it streams. */
  uint8_t both_flips = 3;
  uint8_t read_back = 0;
  pi_camera_control(&camera, PI_CAMERA_CMD_START, 0);
  pi_camera_reg_set(&camera, ORIENTATION_REGISTER, &both_flips);
  pi_time_wait_us(1000000);
  pi_camera_reg_get(&camera, ORIENTATION_REGISTER, &read_back);
  pi_camera_control(&camera, PI_CAMERA_CMD_STOP, 0);
  if (read_back != both_flips) fail("the camera's picture is upside down");
  pi_camera_control(&camera, PI_CAMERA_CMD_AEG_INIT, 0);
}

static void on_captured(void* unused) {
  (void)unused;
  xSemaphoreGive(captured);
}

static void capture(uint8_t* pixels) {
  static pi_task_t done;
  pi_camera_capture_async(&camera, pixels, WIDTH * HEIGHT,
                          pi_task_callback(&done, on_captured, NULL));
  pi_camera_control(&camera, PI_CAMERA_CMD_START, 0);
  xSemaphoreTake(captured, portMAX_DELAY);
  pi_camera_control(&camera, PI_CAMERA_CMD_STOP, 0);
}

static void look(void* unused) {
  (void)unused;
  static CPXPacket_t cpx;
  static Beacon beacon;
  const tagalong_config config =
      tagalong_default_config(&TAGALONG_PERCEIVER, WIDTH, HEIGHT, DEGREES_ACROSS);
  const size_t bytes = tagalong_eye_bytes(&config, 0);
  tagalong_eye* eye;
  const char* refusal = tagalong_eye_create(&config, 0, pmsis_l2_malloc(bytes), bytes, &eye);
  if (refusal != NULL) fail(refusal);
  uint8_t* pixels = pmsis_l2_malloc(WIDTH * HEIGHT);
  if (pixels == NULL) fail("there is no memory for a frame");
  open_camera();

  cpxInitRoute(CPX_T_GAP8, CPX_T_STM32, CPX_F_APP, &cpx.route);
  for (;;) {
    capture(pixels);
    const tagalong_frame frame = {pixels, WIDTH, TAGALONG_GREY, pi_time_get_us() - READ_OUT_US};
    xQueueReceive(beacons, &beacon, 0);
    tagalong_packet sighting;
    tagalong_eye_look(eye, &frame, &beacon.packet, beacon.time_us, &sighting);
    cpx.dataLength = sighting.size;
    memcpy(cpx.data, sighting.bytes, sighting.size);
    cpxSendPacketBlocking(&cpx);
  }
}

/* Keeps the newest beacon. */
static void listen(void* unused) {
  (void)unused;
  static CPXPacket_t cpx;
  static Beacon beacon;
  for (;;) {
    cpxReceivePacketBlocking(CPX_F_APP, &cpx);
    if (cpx.route.source != CPX_T_STM32 || cpx.dataLength > sizeof beacon.packet.bytes) continue;
    beacon.time_us = pi_time_get_us();
    beacon.packet.size = cpx.dataLength;
    memcpy(beacon.packet.bytes, cpx.data, cpx.dataLength);
    xQueueOverwrite(beacons, &beacon);
  }
}

static void start(void) {
  cpxInit();
  cpxEnableFunction(CPX_F_APP);
  captured = xSemaphoreCreateBinary();
  beacons = xQueueCreate(1, sizeof(Beacon));
  if (xTaskCreate(listen, "listen", configMINIMAL_STACK_SIZE * 2, NULL, tskIDLE_PRIORITY + 2,
                  NULL) != pdPASS ||
      xTaskCreate(look, "look", STACK_WORDS, NULL, tskIDLE_PRIORITY + 1, NULL) != pdPASS) {
    fail("there is no memory for the tasks");
  }
  vTaskSuspend(NULL);
}

int main(void) {
  pi_bsp_init();
  __pi_pmu_voltage_set(PI_PMU_DOMAIN_FC, 1200);
  pi_freq_set(PI_FREQ_DOMAIN_FC, 250000000);
  return pmsis_kickoff((void*)start);
}
