from pocket_coffea.parameters import defaults


def customise(base, paths, record_path):
    parameters = defaults.merge_parameters_from_files(base, files=paths)
    defaults.save_parameters(parameters, record_path)
    return parameters
