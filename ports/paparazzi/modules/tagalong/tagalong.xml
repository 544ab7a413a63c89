<module name="tagalong" dir="tagalong">
  <doc>
    <description>
      Follows a person with the front camera, in guided mode.
      Hover in guided mode, then turn on the setting "follow". Leaving guided mode turns it off.
    </description>
    <configure name="TAGALONG_CORE" value="/opt/tagalong" description="Where the core is installed, built for this target"/>
    <define name="TAGALONG_CAMERA" value="front_camera" description="The camera, whose intrinsics must be right"/>
    <define name="TAGALONG_QUARTER_TURNS" value="1" description="Anticlockwise turns that set its image upright"/>
    <define name="TAGALONG_CAMERA_PITCH" value="0" description="rad that it looks down"/>
  </doc>

  <settings>
    <dl_settings>
      <dl_settings name="Tagalong">
        <dl_setting var="tagalong_follow" type="uint8" min="0" step="1" max="1" values="OFF|ON" shortname="follow" module="tagalong/tagalong_module"/>
        <dl_setting var="tagalong_tracker" type="uint8" min="0" step="1" max="3" values="PERSON|POCKET|KCF|STRUCK" shortname="tracker"/>
        <dl_setting var="tagalong_settings.distance" min="1" step="0.1" max="5" unit="m" shortname="distance"/>
        <dl_setting var="tagalong_settings.max_speed" min="0" step="0.1" max="3" unit="m/s" shortname="speed"/>
        <dl_setting var="tagalong_settings.max_climb" min="0" step="0.1" max="1" unit="m/s" shortname="climb"/>
        <dl_setting var="tagalong_settings.max_yaw_rate" min="0" step="0.1" max="3" unit="rad/s" shortname="yaw_rate"/>
        <dl_setting var="tagalong_state_seen" type="uint8" min="0" step="1" max="3" values="SEARCHING|TRACKING|LOST|COASTING" shortname="state"/>
      </dl_settings>
    </dl_settings>
  </settings>

  <dep>
    <depends>video_thread</depends>
  </dep>
  <header>
    <file name="tagalong_module.h"/>
  </header>
  <init fun="tagalong_module_init()"/>
  <periodic fun="tagalong_module_periodic()" freq="50"/>
  <makefile target="ap|nps">
    <include name="$(TAGALONG_CORE)/include"/>
    <flag name="LDFLAGS" value="L$(TAGALONG_CORE)/lib"/>
    <flag name="LDFLAGS" value="ltagalong_core"/>
    <file name="tagalong_module.c"/>
  </makefile>
</module>
