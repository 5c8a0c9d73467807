# `make python` puts the package together in $(BUILD)/python, for PYTHONPATH. The sources are linked
# there, so editing one needs no make. setup.py takes the files of `python-native` for the wheel.

# Debian's, if it is there, since `make deps` installs for that one.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PACKAGE := $(BUILD)/python/cleave

.PHONY: python python-native test-python
python-native: $(addprefix $(PACKAGE)/,libcleave.so _declarations.py $(notdir $(HELPERS)))
python: python-native
	@find $(PACKAGE) -xtype l -delete
	@cp -rsf $(call shell_quote,$(CURDIR))/python/cleave/. $(PACKAGE)

# The package's copy of the library looks for the helpers beside itself, and nowhere else.
places_for_python = $(call places_flag,.,.)
$(BUILD)/python/places.o: $(PLACES_SOURCE) $(BUILD)/toolchain
	@mkdir -p $(@D)
	$(COMPILE) $(places_for_python) -c $< -o $@

# It also has the command, but for main(), and the bridge to that.
$(PACKAGE)/libcleave.so: $(PLACELESS_OBJECTS) $(BUILD)/python/places.o \
		$(filter-out %/cli/main.o,$(CLI_OBJECTS)) $(call objects_of,$(call sources_in,src/python))
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-Bsymbolic,--no-undefined,--version-script=mk/exports.map $^ $(LIBRARY_LIBS) -o $@

$(addprefix $(PACKAGE)/,$(notdir $(HELPERS))): $(PACKAGE)/%: $(BUILD)/%
	install -D $< $@

$(PACKAGE)/_declarations.py: python/declare.py src/python/bridge.h $(wildcard include/cleave/*.h)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) -E src/python/bridge.h -o $(BUILD)/python/declarations.i
	$(PYTHON) python/declare.py $@ <$(BUILD)/python/declarations.i >/dev/null
	@touch $@

# ARGS goes to pytest. Unrelated plugins that happen to be installed would only slow it down.
test-python: python $(BUILD)/cleave
	@mkdir -p $(BUILD)/tests
	@log=$(BUILD)/tests/python.log; CLEAVE_BUILD=$(call shell_quote,$(abspath $(BUILD))) \
		PYTHONPATH=$(call shell_quote,$(abspath $(BUILD))/python) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
		PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) -m pytest -q -p no:cacheprovider python/tests $(ARGS) >$$log 2>&1; status=$$?; \
		cat $$log; echo "exit status $$status" >>$$log; [ $$status = 0 ] $(GO_ON)
