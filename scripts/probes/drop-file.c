// Drops files on an X11 window, as a file manager does: by the XDND protocol, version 5.
// Usage: drop-file WINDOW_ID URI_LIST
#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>

static Display *display;
static Window source, target;

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void tell(const char *message, long second, long third, long fifth)
{
    XEvent event = { .xclient = { .type = ClientMessage, .window = target, .message_type = atom(message),
                                  .format = 32, .data.l = { (long)source, second, third, 0, fifth } } };
    XSendEvent(display, target, False, NoEventMask, &event);
}

int main(int count, char **args)
{
    if (count != 3 || !(display = XOpenDisplay(NULL)))
        return 2;
    target = strtoul(args[1], NULL, 0);
    source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    tell("XdndEnter", 5L << 24, (long)atom("text/uri-list"), 0);
    tell("XdndPosition", 0, 400L << 16 | 300, (long)atom("XdndActionCopy"));
    for (;;) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == SelectionRequest) {
            XSelectionRequestEvent asked = event.xselectionrequest;
            XEvent answer = { .xselection = { .type = SelectionNotify, .requestor = asked.requestor,
                                              .selection = asked.selection, .target = asked.target,
                                              .property = asked.property, .time = asked.time } };
            XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                            (unsigned char *)args[2], (int)strlen(args[2]));
            XSendEvent(display, asked.requestor, False, NoEventMask, &answer);
            tell("XdndDrop", 0, CurrentTime, 0);
        } else if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) {
            return event.xclient.data.l[1] & 1 ? 0 : 1;
        }
    }
}
