// Follows its arguments in turn. FILE:N loads a plug-in, calls its engine(N), and prints the answer. NAME=VALUE sets a
// variable, and `lazy`, `now` and `global` say how further plug-ins are loaded. `deep` adds RTLD_DEEPBIND to that.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char** words) {
    int flags = RTLD_NOW;
    for (int i = 1; i < count; ++i) {
        char* const colon = strchr(words[i], ':');
        if (strchr(words[i], '=') != NULL) {
            putenv(words[i]);
        } else if (strcmp(words[i], "deep") == 0) {
            flags |= RTLD_DEEPBIND;
        } else if (colon == NULL) {
            flags = strcmp(words[i], "lazy") == 0     ? RTLD_LAZY
                    : strcmp(words[i], "global") == 0 ? RTLD_NOW | RTLD_GLOBAL
                                                      : RTLD_NOW;
        } else {
            *colon = '\0';
            void* const plugin = dlopen(words[i], flags);
            int (*engine)(int) = NULL;
            if (plugin == NULL || (*(void**)& engine = dlsym(plugin, "engine")) == NULL) {
                return puts(dlerror()), 1;
            }
            printf("%d\n", engine((int)strtol(colon + 1, NULL, 10)));
        }
    }
    return 0;
}
