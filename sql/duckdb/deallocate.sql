DEALLOCATE {{ statement }}
