/* The helm, as a Crazyflie app. It steers at the high-level commander's priority, the lowest, so
 * any set-point or command from the radio takes the drone away from it. */
#define DEBUG_MODULE "TAGALONG"

#include <string.h>
#include <tagalong_onboard.h>

#include "FreeRTOS.h"
#include "app.h"
#include "commander.h"
#include "cpx.h"
#include "cpx_internal_router.h"
#include "crtp_commander_high_level.h"
#include "debug.h"
#include "log.h"
#include "param.h"
#include "pm.h"
#include "queue.h"
#include "supervisor.h"
#include "task.h"
#include "usec_time.h"

#define DEGREE 0.017453293f
#define TICK_MS 20
#define STOPPING_SECONDS 1.0f
#define LANDING_SPEED 0.4f

static uint8_t follow;
static tagalong_config settings;
static tagalong_helm helm;
static tagalong_order order;
static QueueHandle_t sightings;

static void receive(const CPXPacket_t* cpx) {
  static tagalong_packet packet;
  if (cpx->route.source != CPX_T_GAP8 || cpx->dataLength > sizeof packet.bytes) return;
  packet.size = cpx->dataLength;
  memcpy(packet.bytes, cpx->data, packet.size);
  xQueueOverwrite(sightings, &packet);
}

static void send_beacon(void) {
  static CPXPacket_t cpx;
  cpxInitRoute(CPX_T_STM32, CPX_T_GAP8, CPX_F_APP, &cpx.route);
  cpx.route.lastPacket = true;
  cpx.dataLength = order.beacon.size;
  memcpy(cpx.data, order.beacon.bytes, order.beacon.size);
  cpxSendPacketBlockingTimeout(&cpx, 0);
}

/* The estimator's axes are ours, but it logs pitch nose up. */
static tagalong_state drone_state(uint32_t now_us) {
  static const char* const names[] = {"roll", "pitch", "yaw", "x", "y", "z", "vx", "vy", "vz"};
  static logVarId_t ids[9];
  static bool looked_up;
  float value[9];
  for (int i = 0; i < 9; ++i) {
    if (!looked_up) ids[i] = logGetVarId("stateEstimate", names[i]);
    value[i] = logGetFloat(ids[i]);
  }
  looked_up = true;
  return (tagalong_state){.time_us = now_us,
                          .roll = DEGREE * value[0],
                          .pitch = -DEGREE * value[1],
                          .yaw = DEGREE * value[2],
                          .has_position = 1,
                          .has_velocity = 1,
                          .position = {value[3], value[4], value[5]},
                          .velocity = {value[6], value[7], value[8]},
                          /* Its percentage sags too much in flight; this alarm is filtered. */
                          .has_battery = pmIsBatteryLow(),
                          .battery = 0};
}

/* Flying, with no set-points from the radio, and no take-off, move, landing or stop under way. */
static bool is_permitted(void) {
  return supervisorIsFlying() && supervisorCanFly() &&
         commanderGetActivePriority() <= COMMANDER_PRIORITY_HIGHLEVEL &&
         !crtpCommanderHighLevelIsStopped() && crtpCommanderHighLevelIsTrajectoryFinished();
}

static void steer(const tagalong_result* result) {
  setpoint_t setpoint = {0};
  setpoint.mode.x = setpoint.mode.y = setpoint.mode.z = setpoint.mode.yaw = modeVelocity;
  setpoint.velocity_body = true;
  setpoint.velocity.x = result->forward;
  setpoint.velocity.y = result->left;
  setpoint.velocity.z = result->up;
  setpoint.attitudeRate.yaw = result->yaw_rate / DEGREE;
  commanderSetSetpoint(&setpoint, COMMANDER_PRIORITY_HIGHLEVEL);
}

/* Silence would cut the motors after 2 s, so the planner always gets the drone back. */
static void act(int action) {
  static bool steering;
  if (action == TAGALONG_STEER) {
    if (!steering) crtpCommanderHighLevelDisable(); /* or it would go on holding its own hover */
    steer(&order.result);
  } else if (action == TAGALONG_RELEASE) {
    crtpCommanderHighLevelGoTo(0, 0, 0, 0, STOPPING_SECONDS, true);
  } else if (action == TAGALONG_SET_DOWN) {
    crtpCommanderHighLevelLandWithVelocity(0, LANDING_SPEED, false);
  }
  steering = action == TAGALONG_STEER;
}

void appMain(void) {
  static tagalong_packet sighting;
  const char* told = NULL;
  settings = tagalong_default_config(&tagalong_external, 1, 1, 90);
  settings.max_speed = 1; /* what the stock position controller allows itself */
  sightings = xQueueCreate(1, sizeof sighting);
  cpxRegisterAppMessageHandler(receive);

  for (TickType_t woken = xTaskGetTickCount();; vTaskDelayUntil(&woken, M2T(TICK_MS))) {
    const uint32_t now_us = (uint32_t)usecTimestamp();
    const tagalong_state drone = drone_state(now_us);
    tagalong_helm_add_state(&helm, &drone);
    if (xQueueReceive(sightings, &sighting, 0)) tagalong_helm_add_sighting(&helm, &sighting);
    tagalong_helm_tick(&helm, &settings, now_us, is_permitted(), &follow, &order);
    /* A command from the radio may have come during the tick. */
    act(is_permitted() ? order.action : TAGALONG_KEEP_OFF);
    /* Only to our own application: the deck's bootloader would not expect them. */
    if (order.eye_heard) send_beacon();
    if (order.refusal != NULL && order.refusal != told) DEBUG_PRINT("off: %s\n", order.refusal);
    told = order.refusal;
  }
}

PARAM_GROUP_START(tagalong)
PARAM_ADD(PARAM_UINT8, follow, &follow)
PARAM_ADD(PARAM_FLOAT, distance, &settings.distance)
PARAM_ADD(PARAM_FLOAT, maxSpeed, &settings.max_speed)
PARAM_ADD(PARAM_FLOAT, maxClimb, &settings.max_climb)
PARAM_ADD(PARAM_FLOAT, maxYawRate, &settings.max_yaw_rate)
PARAM_GROUP_STOP(tagalong)

LOG_GROUP_START(tagalong)
LOG_ADD(LOG_INT32, deck, &order.eye_heard)
LOG_ADD(LOG_INT32, state, &order.result.state)
LOG_ADD(LOG_INT32, engaged, &order.result.engaged)
LOG_ADD(LOG_FLOAT, bearing, &order.result.bearing)
LOG_ADD(LOG_FLOAT, range, &order.result.range)
LOG_GROUP_STOP(tagalong)
