perfmodel_SOURCES += \
	src/cli/check.c src/cli/command.c src/cli/command.h src/cli/list.c src/cli/main.c \
	src/cli/manual.c src/cli/manual.h src/cli/messages.c src/cli/messages.h \
	src/cli/options.c src/cli/options.h src/cli/predict.c src/cli/report.c \
	src/cli/sweep.c src/cli/tune.c

script_tests += tests/cli/docs.sh tests/cli/install.sh tests/cli/predict.sh tests/cli/report.sh \
	tests/cli/rough.sh tests/cli/sweep.sh
EXTRA_DIST += src/cli/completion.bash

# The program writes its own man pages, so a cross build has none.
completiondir = $(datadir)/bash-completion/completions
commands = $$(./perfmodel --help | awk '/^  [a-z]/ { print $$1 }')

install-data-local: perfmodel
	$(MKDIR_P) '$(DESTDIR)$(completiondir)' '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash '$(DESTDIR)$(completiondir)/perfmodel'
if !CROSS
	./perfmodel --manual >'$(DESTDIR)$(mandir)/man1/perfmodel.1'
	for name in $(commands); do \
	    ./perfmodel --manual $$name >'$(DESTDIR)$(mandir)'/man1/perfmodel-$$name.1 || exit; done
endif

uninstall-local:
	rm -f '$(DESTDIR)$(completiondir)/perfmodel' '$(DESTDIR)$(mandir)/man1/perfmodel.1' \
	    '$(DESTDIR)$(mandir)'/man1/perfmodel-*.1
script_tests += tests/cli/stored.sh
EXTRA_DIST += tests/stored/figures.csv tests/stored/measured.csv tests/stored/dgemm.xml \
	tests/stored/probed.xml
