# The libraries that are loaded only when a file needs them: see src/import/on_demand.h. Each goes by
# its pkg-config name or, if it has none, by what follows -l.
ON_DEMAND := libzip expat

on_demand_libs = $(or $(call package_libs,$1),-l$1)
LIBRARY_FLAGS += $(foreach name,$(ON_DEMAND),$(call package_flags,$(name)))

# A probe is an empty library that is linked with a real one. So the linker, with all its flags,
# tells which soname goes with the headers, and `make deb` which package has it.
PROBES := $(ON_DEMAND:%=$(BUILD)/probes/%.so)
$(PROBES): $(BUILD)/probes/%.so: $(BUILD)/toolchain
	@mkdir -p $(@D)
	@$(LINK) -fno-sanitize=all -shared -nostdlib -Wl,--no-as-needed $(call on_demand_libs,$*) -o $@ || \
		{ echo "The library '$*' is missing: run 'make deps'." >&2; exit 1; }

READELF ?= readelf
$(BUILD)/sonames.h: $(PROBES) mk/libraries.mk
	@{ printf '#define CLV_SONAMES'; for name in $(ON_DEMAND); do \
		printf ' {"%s", "%s"},' $$name "$$(LC_ALL=C $(READELF) -d $(BUILD)/probes/$$name.so | \
			sed -n '/NEEDED/ { s/.*\[\(.*\)\]/\1/p; q; }')"; \
	done; echo; } >$@

SONAME_USERS := $(call objects_of,src/import/on_demand.c) tidy/src/import/on_demand.c
$(SONAME_USERS): OWN_FLAGS += -include $(BUILD)/sonames.h
$(SONAME_USERS): $(BUILD)/sonames.h
$(call objects_of,$(OUTER_SOURCES)): | $(PROBES)
