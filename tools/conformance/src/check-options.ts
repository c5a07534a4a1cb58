// Refuses bad options, before the lab is built or an image is pulled.
import { readOptions } from "./options.ts";

readOptions();
