// Lets a long search finish its report when the user, or a job's time limit, asks it to stop.
#pragma once

namespace fractile::tune {

// From now on SIGINT, SIGTERM and SIGHUP are only noted, unless they were ignored.
void NoteInterrupts();

bool IsInterrupted();

// Ends the process by the noted signal, if there is one, so that a shell's loop ends too.
void EndIfInterrupted();

} // namespace fractile::tune
