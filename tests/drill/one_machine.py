"""`ladder up` on its embedded defaults."""

from tests.drill import processes
from tests.drill.processes import Role
from tests.support.site import free_port, wait_for


class OneMachine(Role):
    def __init__(self, folder, data, *flags, **settings):
        port, grpc_port = free_port(), free_port()
        self.folder = folder
        self.url, self.gateway = f"http://127.0.0.1:{port}", f"127.0.0.1:{grpc_port}"
        self.settings = processes.environment(LADDER_DATA=str(data), **settings)
        self.token = processes.ask("tests.drill.prepare", self.settings)
        arguments = ["ladder", "up", f"--port={port}", f"--grpc-port={grpc_port}", *flags]
        super().__init__("up", folder, arguments, self.settings)

    def stop(self):
        self.process.terminate()
        wait_for(lambda: not self.running, "ladder up to stop")

    def __exit__(self, *exception):
        self.stop()

    def roles(self):
        return [self]
