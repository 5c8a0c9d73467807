# The tests of exported meshes draw them with OSMesa.
$(call objects_of,$(call sources_in,tests/export)): OWN_FLAGS += $(call package_flags,osmesa)
$(call objects_of,$(call sources_in,tests/export)): | need/osmesa
$(BUILD)/tests/export: private OWN_LIBS += $(call package_libs,osmesa)

# The tests of GIF and WebP read them back.
$(BUILD)/tests/parts: private OWN_LIBS += -lgif $(call package_libs,libwebpdemux)
