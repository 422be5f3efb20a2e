"""The running lab's menu and its dialogs."""
